package dev.outpost.kubernetes;

import dev.outpost.provider.shell.HostProgram;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;

/** One sandbox's pod, whether or not it exists. It is polled by name, so the role needs neither list nor watch. */
record Pod(Kubectl kubectl, String name) {
    private static final int CREATE_ATTEMPTS = 10;
    private static final long FIRST_PAUSE_MILLIS = 400;
    private static final long LONGEST_PAUSE_MILLIS = 3000;

    /** Returns when the pod has run a command. However it fails, the pod is deleted. */
    void start(String manifest, Duration limit, boolean cutOff) {
        pause(0);
        boolean mayExist = true;
        try {
            HostProgram.Exit created = create(manifest);
            mayExist = created.status() == 0 || !Kubectl.says(created, "Forbidden|AlreadyExists|BadRequest|is invalid");
            Kubectl.require("create a pod", created);
            awaitRunning(limit);
            makeHome();
            if (cutOff) {
                new NetworkPolicy(this).denyAll();
            }
        } catch (RuntimeException failure) {
            try {
                if (mayExist) {
                    delete();
                }
            } catch (OutpostException also) {
                failure.addSuppressed(also);
            }
            throw failure;
        }
    }

    /** Under a quota, pods that are created at one moment conflict over its count, and the client must ask again. */
    private HostProgram.Exit create(String manifest) {
        for (int attempt = 1; ; attempt++) {
            HostProgram.Exit created = kubectl.change(manifest, "create", "--filename=-");
            if (attempt == CREATE_ATTEMPTS || !Kubectl.says(created, "\\(Conflict\\)")) {
                return created;
            }
            pause(ThreadLocalRandom.current().nextLong(200L * attempt));
        }
    }

    PodState state() {
        HostProgram.Exit exit = kubectl.ask("get", "pod/" + name, "--ignore-not-found", "--output=json");
        return new PodState(name, Kubectl.json(Kubectl.require("read the pod " + name, exit)));
    }

    /** The first state that passes the test, or the last one that was seen within the limit. */
    PodState await(Predicate<PodState> settled, Duration limit) {
        long end = System.nanoTime() + limit.toNanos();
        for (long millis = FIRST_PAUSE_MILLIS; ; millis = Math.min(millis * 5 / 4, LONGEST_PAUSE_MILLIS)) {
            PodState state = state();
            if (settled.test(state) || System.nanoTime() - end >= 0) {
                return state;
            }
            pause(millis);
        }
    }

    HostProgram exec(boolean terminal, String script) {
        return kubectl.program(
                "exec",
                name,
                "--container=" + Manifest.CONTAINER,
                "--stdin",
                "--tty=" + terminal,
                "--",
                "/bin/sh",
                "-c",
                script);
    }

    /** Does not wait: the node ends the pod within its second of grace. */
    void delete() {
        Kubectl.require(
                "delete the pod " + name,
                kubectl.change(
                        "", "delete", "pod/" + name, "--ignore-not-found", "--wait=false", "--interactive=false"));
    }

    private void awaitRunning(Duration limit) {
        PodState state = await(now -> now.running() || now.obstacle().isPresent(), limit);
        if (!state.running()) {
            throw state.obstacle()
                    .or(state::failedPull)
                    .orElseGet(() -> new OutpostException(
                            ErrorCode.PROVIDER_UNAVAILABLE,
                            "The pod " + name + " did not start within " + limit.toSeconds() + " seconds: "
                                    + state.delay(),
                            "Ask for less or for other nodes, or raise start-seconds. See also: kubectl events"));
        }
    }

    private void makeHome() {
        HostProgram.Exit exit = kubectl.ask(
                "exec", name, "--container=" + Manifest.CONTAINER, "--", "mkdir", "-p", "-m", "700", Manifest.HOME);
        if (exit.status() != 0) {
            state().ending().ifPresent(ending -> {
                throw ending;
            });
        }
        Kubectl.require("run a command in the pod " + name, exit);
    }

    static void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new OutpostException(
                    ErrorCode.CANCELLED, "Cancelled while the pod was starting.", "Run the job again.");
        }
    }
}
