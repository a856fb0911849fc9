package dev.outpost.provider.firecracker;

import dev.outpost.io.FileTrees;
import dev.outpost.provider.Host;
import dev.outpost.provider.Locator;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/** One VM's directory on the host, and the process that runs it, if one does. */
record Vm(Path directory) {
    private static final Duration TIME_TO_END = Duration.ofSeconds(5);

    static Path all(Host host) {
        return host.stateDirectory().resolve("providers/firecracker/vms");
    }

    static Vm at(Host host, Locator locator) {
        return new Vm(all(host).resolve(locator.name()));
    }

    String name() {
        return String.valueOf(directory.getFileName());
    }

    Path file(String name) {
        return directory.resolve(name);
    }

    Path disk() {
        return file("disk.ext4");
    }

    /** Process ids are reused, so the process counts only if its command line has this VM's name. */
    Optional<ProcessHandle> process() {
        String pid = FileTrees.readIfPresent(file("vmm.pid")).strip();
        return pid.matches("[0-9]{1,9}") && commandLine(pid).contains("--id\0" + name() + "\0")
                ? ProcessHandle.of(Long.parseLong(pid))
                : Optional.empty();
    }

    private static String commandLine(String pid) {
        try {
            return FileTrees.readIfPresent(Path.of("/proc", pid, "cmdline"));
        } catch (UncheckedIOException ended) {
            return "";
        }
    }

    /** Whether it has a {@link ClosedNetwork}, also when it is booted again. */
    boolean isCutOff() {
        return Files.exists(file("cut-off"));
    }

    /** The device that it was last booted with. */
    String tap() {
        return FileTrees.readIfPresent(file("tap"));
    }

    /** The end of the VM's console, which the supervisor saves when the VM has ended. */
    String console() {
        return FileTrees.readIfPresent(file("console.log"))
                .replace("\r", "")
                .lines()
                .skip(1)
                .collect(Collectors.joining("\n"))
                .strip();
    }

    /** Ends the VM as a power cut would. An interrupt does not cut this short. */
    void stop() {
        process().ifPresent(ProcessHandle::destroy);
        long deadline = System.nanoTime() + TIME_TO_END.toNanos();
        for (Optional<ProcessHandle> left = process(); left.isPresent(); left = process()) {
            if (System.nanoTime() - deadline > TIME_TO_END.toNanos()) {
                throw new OutpostException(
                        ErrorCode.PROVIDER_UNAVAILABLE,
                        "The VM " + name() + " does not end.",
                        "End it yourself: kill -9 " + left.get().pid());
            }
            if (System.nanoTime() - deadline > 0) {
                left.get().destroyForcibly();
            }
            LockSupport.parkNanos(10_000_000);
        }
    }

    void remove() {
        stop();
        // The supervisor leaves once it has closed the SSH connection, for which it needs this directory.
        for (int tries = 0; tries < 200 && Files.exists(file("supervised")) && supervisorLives(); tries++) {
            LockSupport.parkNanos(10_000_000);
        }
        FileTrees.delete(directory);
    }

    private boolean supervisorLives() {
        return commandLine(FileTrees.readIfPresent(file("supervised")).strip()).contains(name());
    }
}
