package dev.outpost.project;

import dev.outpost.io.Program;
import dev.outpost.io.Threads;
import dev.outpost.provider.engine.Companions;
import dev.outpost.provider.engine.Engine;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A container of Outpost's own that shares a sandbox's network, and so its {@code localhost} and its egress rule. */
public record Sidecar(Companions companions, String role) {
    private String name() {
        return companions.sandbox() + "-" + role;
    }

    /** The arguments end with the image and its command. */
    public void start(List<String> arguments) {
        List<String> run = new ArrayList<>(List.of(
                "run",
                "--detach",
                "--name",
                name(),
                "--label",
                companions.label(),
                "--network",
                "container:" + companions.sandbox(),
                "--pull",
                "never",
                "--no-healthcheck",
                "--cap-drop",
                "ALL"));
        if (companions.client().engine() == Engine.PODMAN) {
            run.add("--http-proxy=false");
        }
        run.addAll(arguments);
        companions.client().require("start " + name(), companions.client().change(run));
    }

    /** Returns what it has printed, once that has the line "ready". Fails with the remedy if it ends first, or as the action does, which runs between two looks. */
    public String awaitReady(String what, String remedy, Runnable meanwhile) {
        while (true) {
            Optional<String> printed = ready(what, remedy);
            if (printed.isPresent()) {
                return printed.get();
            }
            meanwhile.run();
            Threads.sleep(Duration.ofMillis(150));
        }
    }

    private Optional<String> ready(String what, String remedy) {
        boolean running = companions
                .client()
                .ask("inspect", "--format", "{{.State.Running}}", name())
                .text()
                .equals("true");
        Program.Exit log = companions.client().ask("logs", name());
        if (!running) {
            throw new OutpostException(
                    ErrorCode.SETUP_FAILED, what + " did not start:\n" + Images.lastLines(log), remedy);
        }
        return Optional.of(log.text()).filter(text -> text.lines().anyMatch("ready"::equals));
    }
}
