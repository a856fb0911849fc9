package dev.outpost.provider.firecracker;

import dev.outpost.provider.Capabilities;
import dev.outpost.provider.Diagnosis;
import dev.outpost.provider.Host;
import dev.outpost.provider.Lease;
import dev.outpost.provider.Locator;
import dev.outpost.provider.Placement;
import dev.outpost.provider.ProviderTable;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxSpec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs each sandbox in a Firecracker microVM with a kernel and a disk of its own. One provider runs as many as it has TAP devices. */
public final class FirecrackerSandboxProvider implements SandboxProvider {
    /** How long a VM that recovery boots again may wait for a device and run. */
    private static final Duration TIME_TO_RECOVER = Duration.ofHours(1);

    private final ProviderTable table;

    FirecrackerSandboxProvider(ProviderTable table) {
        this.table = VmOptions.withAbsolutePaths(table);
    }

    /** A VM needs a kernel, a root file system, both keys and a TAP device. */
    public static Builder builder() {
        return new Builder();
    }

    @Override
    public String name() {
        return "firecracker";
    }

    @Override
    public Capabilities capabilities() {
        return Capabilities.of(
                Placement.REMOTE,
                "microVM",
                Capabilities.Feature.LIVE_INPUT,
                Capabilities.Feature.TERMINAL,
                Capabilities.Feature.EGRESS_GATEWAY,
                Capabilities.Feature.LASTING_DISK);
    }

    @Override
    public Optional<Map<String, Object>> settings() {
        return Optional.of(table.values());
    }

    @Override
    public Locator locate(Host host, String name) {
        return Locator.of(name, VmOptions.of(host, table).values());
    }

    @Override
    public Lease acquire(Host host, SandboxSpec spec) {
        spec.refuseMounts("A VM");
        Vm vm = Vm.at(host, spec.locator());
        Boot boot = new Boot(host, new VmOptions(spec.locator().details()), vm);
        try {
            boot.makeDisk(spec.isCutOff());
            return boot.start(spec.lifetime());
        } catch (RuntimeException failure) {
            vm.remove();
            throw failure;
        }
    }

    @Override
    public Optional<Lease> find(Host host, Locator locator) {
        Vm vm = Vm.at(host, locator);
        if (Files.notExists(vm.disk())) {
            return Optional.empty();
        }
        Boot boot = new Boot(host, new VmOptions(locator.details()), vm);
        return Optional.of(vm.process().isPresent() ? boot.connect() : boot.start(TIME_TO_RECOVER));
    }

    @Override
    public void remove(Host host, Locator locator) {
        Vm.at(host, locator).remove();
    }

    @Override
    public List<Diagnosis> diagnose(Host host) {
        return new HostChecks(host, VmOptions.of(host, table)).all();
    }

    /** Builds a {@link FirecrackerSandboxProvider}. Each method refuses a bad value at once. */
    public static final class Builder {
        private ProviderTable table = ProviderTable.of("firecracker", FirecrackerProviderFactory.KEYS);

        private Builder() {}

        /** Default: {@code firecracker} on the {@code PATH}. */
        public Builder binary(Path binary) {
            return set("binary", binary);
        }

        /** An uncompressed kernel. */
        public Builder kernel(Path kernel) {
            return set("kernel", kernel);
        }

        public Builder initrd(Path initrd) {
            return set("initrd", initrd);
        }

        /** The base image. Each VM gets a copy, and this file is never changed. */
        public Builder rootfs(Path rootfs) {
            return set("rootfs", rootfs);
        }

        /** A private key that the guest's user accepts, without a passphrase. */
        public Builder sshKey(Path key) {
            return set("ssh-key", key);
        }

        /** The guest's public host key. No other is accepted. */
        public Builder hostKey(Path key) {
            return set("host-key", key);
        }

        /** Adds a device to the pool, with the two addresses of its /30. */
        public Builder tap(String device, String hostAddress, String guestAddress) {
            table = table.adding("taps", device + ":" + hostAddress + ":" + guestAddress);
            return this;
        }

        /** The guest's user. Default: {@code outpost}. */
        public Builder user(String user) {
            return set("user", user);
        }

        /** Default: 1. */
        public Builder cpus(int cpus) {
            return set("cpus", cpus);
        }

        /** Such as {@code 512m} or {@code 4g}. Default: {@code 2g}. */
        public Builder memory(String memory) {
            return set("memory", memory);
        }

        /** Further arguments for the kernel. */
        public Builder bootArgs(String arguments) {
            return set("boot-args", arguments);
        }

        /** Starts Firecracker through its jailer, as this user and group. Outpost must then run as root. */
        public Builder jailer(Path jailer, int uid, int gid) {
            return set("jailer-user", uid + ":" + gid).set("jailer", jailer);
        }

        public FirecrackerSandboxProvider build() {
            return new FirecrackerSandboxProvider(table);
        }

        private Builder set(String key, Object value) {
            table = table.with(key, value instanceof Path ? value.toString() : value);
            return this;
        }
    }
}
