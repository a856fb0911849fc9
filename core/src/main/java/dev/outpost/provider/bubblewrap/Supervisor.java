package dev.outpost.provider.bubblewrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Program;
import dev.outpost.io.Scripts;
import dev.outpost.provider.Host;
import dev.outpost.provider.Locator;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/** One sandbox's folder on the host, and the process there that runs it, if one does. */
record Supervisor(Host host, Path folder) {
    private static final String PERL = "/usr/bin/perl";
    private static final String SUPERVISE = Scripts.load(Supervisor.class, "supervise.pl");
    private static final String SERVE = Scripts.load(Supervisor.class, "serve.pl");
    private static final Duration TIME_TO_END = Duration.ofSeconds(30);
    private static final Pattern NO_NAMESPACES = Pattern.compile("(?i)new namespace|[ug]id map|loopback: |userns");

    static Path all(Host host) {
        return host.stateDirectory().resolve("providers/bubblewrap/sandboxes");
    }

    static Supervisor of(Host host, Locator locator) {
        return new Supervisor(host, all(host).resolve(locator.name()));
    }

    String name() {
        return String.valueOf(folder.getFileName());
    }

    /** The folder as its supervisor's directory, if that lives. This path is short enough for a socket, and proves that the id is not reused. */
    Optional<Path> whileRunning() {
        String id = FileTrees.readIfPresent(folder.resolve("supervisor"));
        try {
            return id.matches("[0-9]{1,9}") && Files.isSameFile(Path.of("/proc", id, "cwd"), folder)
                    ? Optional.of(Path.of("/proc", id, "cwd"))
                    : Optional.empty();
        } catch (IOException ended) {
            return Optional.empty();
        }
    }

    boolean hasExpired() {
        return Files.exists(folder.resolve("expired"));
    }

    /** Starts it again if it has stopped. False if there is no such sandbox. */
    boolean wake() {
        if (Files.notExists(folder.resolve("arguments"))) {
            return false;
        }
        if (hasExpired()) {
            stop();
        }
        if (whileRunning().isEmpty()) {
            Layout.removeLinksBeforeMounts(folder);
            start();
        }
        return true;
    }

    /** Returns when it takes commands. It gets none of the host's variables. */
    void start() {
        List<String> argv = List.of(
                program(PERL, "perl"),
                "-e",
                SUPERVISE,
                FileTrees.readIfPresent(folder.resolve("lifetime")),
                program("bwrap", "bubblewrap"),
                SERVE);
        StringBuilder complaint = new StringBuilder();
        try {
            Process process = new Program(Map.of("PATH", "/usr/bin:/bin"), argv)
                    .in(folder)
                    .builder()
                    .redirectInput(new File("/dev/null"))
                    .redirectErrorStream(true)
                    .start();
            try (BufferedReader output = process.inputReader(UTF_8)) {
                for (String line;
                        (line = output.readLine()) != null;
                        complaint.append('\n').append(line)) {
                    if (line.equals("ready")) {
                        return;
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        throw NO_NAMESPACES.matcher(complaint).find()
                ? new OutpostException(
                        ErrorCode.PROVIDER_UNAVAILABLE,
                        "This machine does not let you make user namespaces, which Bubblewrap needs:" + complaint,
                        "Turn them on as root: sysctl user.max_user_namespaces=15000, and on Debian also kernel.unprivileged_userns_clone=1."
                                + " On Ubuntu from 23.10, give bwrap an AppArmor profile that allows userns. In a container, its own seccomp profile may be the cause.")
                : new OutpostException(
                        ErrorCode.PROVIDER_UNAVAILABLE,
                        "Bubblewrap could not start the sandbox:" + complaint,
                        "Check it with: outpost doctor --sandbox bubblewrap");
    }

    private String program(String name, String itsPackage) {
        return Program.find(host.environment(), name)
                .orElseThrow(() -> new OutpostException(
                        ErrorCode.PROVIDER_UNAVAILABLE,
                        "The bubblewrap sandbox needs " + name + ", which is not installed.",
                        "Install your system's package, as with: sudo apt-get install " + itsPackage))
                .toString();
    }

    private void stop() {
        long deadline = System.nanoTime() + TIME_TO_END.toNanos();
        whileRunning()
                .flatMap(directory ->
                        ProcessHandle.of(Long.parseLong(directory.getName(1).toString())))
                .ifPresent(ProcessHandle::destroy);
        while (whileRunning().isPresent()) {
            if (System.nanoTime() - deadline > 0) {
                throw new OutpostException(
                        ErrorCode.PROVIDER_UNAVAILABLE,
                        "The processes of the sandbox " + name() + " do not end.",
                        "One may be waiting for a disk. Try again: ‹outpost recover --all›");
            }
            LockSupport.parkNanos(1_000_000);
        }
    }

    void remove() {
        stop();
        // Without this file, what a crash leaves of the rest is no sandbox.
        FileTrees.delete(folder.resolve("arguments"));
        FileTrees.delete(folder);
    }
}
