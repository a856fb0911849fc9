package dev.outpost.provider.container;

import dev.outpost.io.Program;
import dev.outpost.io.Scripts;
import dev.outpost.io.Threads;
import dev.outpost.provider.engine.Engine;
import dev.outpost.provider.shell.HostTerminal;
import dev.outpost.provider.shell.ShellLease;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reaches a container through {@code exec}. */
final class ContainerLease extends ShellLease {
    private static final String ENTER = Scripts.load(ContainerLease.class, "enter.sh");

    /** Docker's detach keys cannot be turned off, and it delays the first key of the sequence, so use one that nobody types. */
    private static final String UNTYPED_KEYS = "ctrl-^,ctrl-@,ctrl-_,ctrl-],ctrl-@,ctrl-^,ctrl-_,ctrl-]";

    private final Container container;
    private final String user;
    private final Runnable removal;

    ContainerLease(Container container, String user, Runnable removal) {
        super(container.name(), "/outpost/home", "/outpost");
        this.container = container;
        this.user = user;
        this.removal = removal;
    }

    @Override
    protected Process connect(String script) throws IOException {
        List<String> exec = new ArrayList<>(List.of("exec", "--interactive", "--user", user));
        if (container.client().engine() == Engine.PODMAN) {
            // Even without a terminal, Podman would take two bytes of the input as the keys that detach.
            exec.add("--detach-keys=");
        }
        exec.addAll(List.of(container.name(), "/bin/sh", "-c", ENTER + script));
        return container.client().program(exec).start();
    }

    @Override
    protected void connectTerminal(String script) throws IOException, InterruptedException {
        String detachKeys = "--detach-keys=" + (container.client().engine() == Engine.PODMAN ? "" : UNTYPED_KEYS);
        List<String> exec = List.of(
                "exec",
                "--interactive",
                "--tty",
                "--user",
                user,
                detachKeys,
                container.name(),
                "/bin/sh",
                "-c",
                script);
        HostTerminal.lendTo(container.client().program(exec).foreground());
    }

    @Override
    protected boolean reusesConnections() {
        return true;
    }

    @Override
    protected void remove() {
        removal.run();
    }

    @Override
    protected Optional<OutpostException> whyStopped() {
        Optional<Container.State> found;
        try {
            found = container.wake();
            // A container's processes die a moment before the engine notes that it stopped.
            for (int tries = 0;
                    tries < 4 && found.filter(Container.State::running).isPresent();
                    tries++) {
                Threads.sleep(Duration.ofMillis(100L << tries));
                found = container.wake();
            }
        } catch (OutpostException silentEngine) {
            return Optional.empty();
        }
        if (found.isEmpty()) {
            return lost("was removed.", "Run the job again.");
        }
        Container.State state = found.get();
        if (state.running()) {
            return Optional.empty();
        }
        if (state.outOfMemory()) {
            return lost("ran out of memory and stopped.", "Raise the provider's memory setting, or the engine's.");
        }
        if (state.status() == 0) {
            return lost("stopped at the end of its lifetime.", "Allow more time with ‹--timeout›.");
        }
        Program.Exit log = container.client().ask("logs", "--tail", "10", container.name());
        if (log.error().matches("(?s).*exec .*: operation not permitted.*")) {
            return Optional.of(new OutpostException(
                    ErrorCode.PROVIDER_UNAVAILABLE,
                    "The container may not start its first program:\n"
                            + log.error().strip()
                            + "\nUnder Docker's snap, AppArmor refuses that to a container with no-new-privileges, which Outpost requires.",
                    "Install Docker from a package instead of the snap, or use ‹--sandbox podman›."));
        }
        // Podman can lose the error that its init prints for a missing shell. The main script always prints one when it
        // fails, so a silent failure means that it never ran.
        boolean mute = state.status() == 1 && log.ok() && log.error().isBlank();
        if (state.status() == 127 || mute || log.error().contains("failed to exec pid1")) {
            return Optional.of(new OutpostException(
                    ErrorCode.TOOL_MISSING,
                    "The image has no /bin/sh or lacks the core utilities:\n" + log.error(),
                    "Choose an image with sh, git and tar, or build Outpost's own: outpost image build"));
        }
        return lost(
                ("stopped with status " + state.status() + ".\n" + log.error()).strip(),
                "Check the engine with: outpost doctor");
    }

    private Optional<OutpostException> lost(String what, String remedy) {
        return Optional.of(
                new OutpostException(ErrorCode.SANDBOX_LOST, "The container " + container.name() + " " + what, remedy));
    }
}
