package dev.outpost.provider.firecracker;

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
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs each sandbox in a Firecracker microVM with a kernel and a disk of its own. One provider runs as many as it has TAP devices. */
public final class FirecrackerSandboxProvider implements SandboxProvider {
    /** How long a VM that recovery boots again may wait for a device and run. */
    private static final Duration TIME_TO_RECOVER = Duration.ofHours(1);

    private final VmOptions options;

    private FirecrackerSandboxProvider(VmOptions options) {
        this.options = options;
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
                Placement.REMOTE, "microVM", Capabilities.Feature.LIVE_INPUT, Capabilities.Feature.TERMINAL);
    }

    @Override
    public Locator locate(Host host, String name) {
        return Locator.of(name, options.resolved(host).values());
    }

    @Override
    public Lease acquire(Host host, SandboxSpec spec) {
        spec.refuseMounts("A VM");
        Vm vm = Vm.at(host, spec.locator());
        Boot boot = new Boot(host, new VmOptions(spec.locator().details()), vm);
        try {
            boot.makeDisk();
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
        return new HostChecks(host, options.resolved(host)).all();
    }

    /** Builds a {@link FirecrackerSandboxProvider}. Each method refuses a bad value at once. */
    public static final class Builder {
        private final Map<String, String> values = new HashMap<>();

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
            values.merge(
                    "taps",
                    Tap.parse(device + ":" + hostAddress + ":" + guestAddress).toString(),
                    (all, one) -> all + " " + one);
            return this;
        }

        /** The guest's user. Default: {@code outpost}. */
        public Builder user(String user) {
            check(user.matches("[A-Za-z_][\\w.-]*"), user, "a user's name");
            return set("user", user);
        }

        /** Default: 1. */
        public Builder cpus(int cpus) {
            check(cpus >= 1 && cpus <= 32, cpus, "a number of CPUs from 1 to 32");
            return set("cpus", cpus);
        }

        /** Such as {@code 512m} or {@code 4g}. Default: {@code 2g}. */
        public Builder memory(String memory) {
            Matcher size = Pattern.compile("(?i)([1-9][0-9]{0,5})([mg])b?").matcher(memory);
            check(size.matches(), memory, "an amount of memory like 512m or 4g");
            return set(
                    "memory", Integer.parseInt(size.group(1)) * (size.group(2).equalsIgnoreCase("g") ? 1024 : 1));
        }

        /** Further arguments for the kernel. */
        public Builder bootArgs(String arguments) {
            return set("boot-args", arguments);
        }

        /** Starts Firecracker through its jailer, as this user and group. Outpost must then run as root. */
        public Builder jailer(Path jailer, int uid, int gid) {
            return set("jailer", jailer).set("jailer-user", uid + ":" + gid);
        }

        public FirecrackerSandboxProvider build() {
            return new FirecrackerSandboxProvider(new VmOptions(values));
        }

        private Builder set(String key, Object value) {
            values.put(key, value.toString());
            return this;
        }

        private static void check(boolean valid, Object value, String expected) {
            if (!valid) {
                throw new OutpostException(
                        ErrorCode.INVALID_INPUT,
                        "'" + value + "' is not " + expected + ".",
                        "Correct the Firecracker setting.");
            }
        }
    }
}
