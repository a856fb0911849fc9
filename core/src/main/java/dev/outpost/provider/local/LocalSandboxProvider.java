package dev.outpost.provider.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Threads;
import dev.outpost.provider.Capabilities;
import dev.outpost.provider.Diagnosis;
import dev.outpost.provider.Host;
import dev.outpost.provider.Lease;
import dev.outpost.provider.Locator;
import dev.outpost.provider.Placement;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs commands on the host, as the user, with the user's home, variables and tools. It isolates nothing. */
public final class LocalSandboxProvider implements SandboxProvider {
    /** The file that holds the sandbox's lifetime, which began at the file's modification time. */
    private static final String LIFETIME = ".lifetime";

    private LocalSandboxProvider() {}

    public static LocalSandboxProvider create() {
        return new LocalSandboxProvider();
    }

    @Override
    public String name() {
        return "local";
    }

    @Override
    public Capabilities capabilities() {
        return Capabilities.of(
                Placement.HOST,
                "none",
                Capabilities.Feature.LIVE_INPUT,
                Capabilities.Feature.TERMINAL,
                Capabilities.Feature.LASTING_DISK);
    }

    @Override
    public Optional<Map<String, Object>> settings() {
        return Optional.of(Map.of());
    }

    @Override
    public Locator locate(Host host, String name) {
        return Locator.of(name, Map.of());
    }

    @Override
    public Lease acquire(Host host, SandboxSpec spec) {
        spec.refuseMounts("The local provider");
        if (Thread.currentThread().isInterrupted()) {
            throw Threads.interrupted();
        }
        Path directory = directory(host, spec.locator());
        LocalLease lease = new LocalLease(host, spec.locator().name(), directory);
        try {
            FileTrees.createPrivate(directory);
            begin(lease, directory, spec.lifetime());
            return lease;
        } catch (IOException | UncheckedIOException e) {
            lease.close();
            throw unusable(directory, e);
        }
    }

    @Override
    public Optional<Lease> find(Host host, Locator locator) {
        Path directory = directory(host, locator);
        Path file = directory.resolve(LIFETIME);
        if (Files.notExists(file)) {
            return Optional.empty();
        }
        LocalLease lease = new LocalLease(host, locator.name(), directory);
        try {
            Duration lifetime = Duration.parse(Files.readString(file));
            Duration left = lifetime.minus(
                    Duration.between(Files.getLastModifiedTime(file).toInstant(), Instant.now()));
            // The watchdog may have gone with a restart of the machine, so it is always replaced.
            lease.stopWatching();
            if (left.isNegative()) {
                begin(lease, directory, lifetime);
            } else {
                lease.watch(left);
            }
            return Optional.of(lease);
        } catch (IOException | UncheckedIOException | DateTimeParseException e) {
            throw unusable(directory, e);
        }
    }

    @Override
    public void remove(Host host, Locator locator) {
        new LocalLease(host, locator.name(), directory(host, locator)).close();
    }

    @Override
    public List<Diagnosis> diagnose(Host host) {
        return List.of(Diagnosis.warning(
                "The local provider isolates nothing: the agent has your files, variables and credentials.",
                "For code that you do not trust, use a container: ‹--sandbox docker›"));
    }

    private static void begin(LocalLease lease, Path directory, Duration lifetime) throws IOException {
        FileTrees.replace(directory.resolve(LIFETIME), lifetime.toString().getBytes(UTF_8));
        lease.watch(lifetime);
    }

    private static Path directory(Host host, Locator locator) {
        return host.stateDirectory().resolve("providers/local").resolve(locator.name());
    }

    private static OutpostException unusable(Path directory, Exception cause) {
        return new OutpostException(
                ErrorCode.HOST_FAILED,
                "The local sandbox in " + directory + " cannot be used (" + cause.getMessage() + ").",
                "Check that the directory is writable and that its disk has room.",
                cause);
    }

    @Override
    public String remedyForMissing(String command) {
        return "Install it on this machine.";
    }
}
