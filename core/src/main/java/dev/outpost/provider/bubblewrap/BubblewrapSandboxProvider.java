package dev.outpost.provider.bubblewrap;

import dev.outpost.io.HostFailures;
import dev.outpost.io.Threads;
import dev.outpost.provider.Capabilities;
import dev.outpost.provider.Diagnosis;
import dev.outpost.provider.Host;
import dev.outpost.provider.Lease;
import dev.outpost.provider.Locator;
import dev.outpost.provider.Placement;
import dev.outpost.provider.ProviderTable;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.result.OutpostException;
import java.io.File;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * Runs each sandbox in Linux namespaces, with no engine and no image. It has the host's tools read-only, and a home, a {@code /tmp}
 * and a process tree of its own. Its network is Outpost's gateway.
 */
public final class BubblewrapSandboxProvider implements SandboxProvider {
    private final ProviderTable table;

    BubblewrapSandboxProvider(ProviderTable table) {
        this.table = table;
    }

    /** With the tools under {@code /usr}, and the agents' CLIs wherever the {@code PATH} has them. */
    public static BubblewrapSandboxProvider create() {
        return builder().build();
    }

    public static Builder builder() {
        return new Builder();
    }

    @Override
    public String name() {
        return "bubblewrap";
    }

    @Override
    public Capabilities capabilities() {
        List<Capabilities.Feature> features = new ArrayList<>(List.of(
                Capabilities.Feature.LIVE_INPUT,
                Capabilities.Feature.TERMINAL,
                Capabilities.Feature.VOLUMES,
                Capabilities.Feature.LAYERS,
                Capabilities.Feature.EGRESS_GATEWAY,
                Capabilities.Feature.LASTING_DISK));
        if (!sharesNetwork()) {
            features.add(Capabilities.Feature.GATEWAY_ONLY);
        }
        return Capabilities.of(Placement.MOUNTED, "namespaces", features.toArray(Capabilities.Feature[]::new));
    }

    private boolean sharesNetwork() {
        return table.flag("host-network").orElse(false);
    }

    @Override
    public Optional<Map<String, Object>> settings() {
        return Optional.of(table.values());
    }

    @Override
    public Locator locate(Host host, String name) {
        return Locator.of(name, Map.of());
    }

    @Override
    public Lease acquire(Host host, SandboxSpec spec) {
        if (Thread.currentThread().isInterrupted()) {
            throw Threads.interrupted();
        }
        boolean cutOff = spec.isCutOff();
        Supervisor supervisor = Supervisor.of(host, spec.locator());
        Layout layout = new Layout(
                host, supervisor.folder(), spec, new HostFiles(host, tools(host)), sharesNetwork() && !cutOff);
        try {
            layout.write(true);
            try {
                supervisor.start();
            } catch (OutpostException e) {
                // Bubblewrap has overlays from 0.11, and not every disk can hold one.
                if (spec.layers().isEmpty() || !e.message().contains("overlay")) {
                    throw e;
                }
                layout.write(false);
                supervisor.start();
            }
            return new BubblewrapLease(supervisor);
        } catch (RuntimeException failure) {
            supervisor.remove();
            throw HostFailures.from(failure);
        }
    }

    private Tools tools(Host host) {
        return new Tools(host, table.texts("tools"));
    }

    @Override
    public Optional<Lease> find(Host host, Locator locator) {
        Supervisor supervisor = Supervisor.of(host, locator);
        return HostFailures.guard(
                () -> supervisor.wake() ? Optional.of(new BubblewrapLease(supervisor)) : Optional.empty());
    }

    @Override
    public void remove(Host host, Locator locator) {
        HostFailures.run(Supervisor.of(host, locator)::remove);
    }

    @Override
    public boolean hasVolume(Host host, Locator locator) {
        return Files.isDirectory(new Volumes(host).folder(locator.name()));
    }

    @Override
    public void removeVolume(Host host, Locator locator) {
        HostFailures.run(() -> new Volumes(host).remove(locator.name()));
    }

    /** Installing or upgrading a package changes the time of {@code /usr/bin}. */
    @Override
    public String imageIdentity(Host host) {
        return new File("/usr/bin").lastModified() + " " + tools(host).installations();
    }

    @Override
    public String remedyForMissing(String command) {
        return "Install it on this machine. If it lies outside /usr, show it to the sandbox: ‹--tool " + command + "›";
    }

    @Override
    public List<Diagnosis> diagnose(Host host) {
        Locator trial =
                locate(host, "outpost-doctor-" + UUID.randomUUID().toString().substring(0, 8));
        try {
            acquire(host, SandboxSpec.builder(trial, Duration.ofMinutes(1)).build())
                    .close();
            Set<String> shown = tools(host).commands().keySet();
            return List.of(Diagnosis.ok("A sandbox starts, with the tools under /usr"
                    + (shown.isEmpty() ? "." : " and with " + String.join(", ", shown) + ".")));
        } catch (OutpostException e) {
            return List.of(Diagnosis.failed(e));
        }
    }

    /** Builds a {@link BubblewrapSandboxProvider}. */
    public static final class Builder {
        private ProviderTable table = ProviderTable.of("bubblewrap", BubblewrapProviderFactory.KEYS);

        private Builder() {}

        /** Shows a command of the host's {@code PATH} with its installation, or the folder at an absolute path, read-only. */
        public Builder tool(String commandOrPath) {
            table = table.adding("tools", commandOrPath);
            return this;
        }

        /** Whether the sandbox shares the host's network, with its loopback and its abstract sockets. An egress rule overrides it. */
        public Builder hostNetwork(boolean shared) {
            table = table.with("host-network", shared);
            return this;
        }

        public BubblewrapSandboxProvider build() {
            return new BubblewrapSandboxProvider(table);
        }
    }
}
