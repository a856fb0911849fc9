package dev.outpost.provider.firecracker;

import dev.outpost.provider.ProviderKey;
import dev.outpost.provider.ProviderKey.InRepository;
import dev.outpost.provider.ProviderSettings;
import dev.outpost.provider.ProviderTable;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxProviderFactory;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.List;

/** Makes the provider named {@code firecracker} from its settings. */
public final class FirecrackerProviderFactory implements SandboxProviderFactory {
    private static final String CORRECT_IT = "Correct the Firecracker setting.";

    static final List<ProviderKey> KEYS = List.of(
            ProviderKey.text(
                    "binary",
                    "FILE",
                    "The Firecracker program. Default: firecracker on the PATH.",
                    "/opt/firecracker/firecracker"),
            ProviderKey.text("kernel", "FILE", "An uncompressed kernel.", "/srv/guest/vmlinux"),
            ProviderKey.text("initrd", "FILE", "An initrd, if the kernel needs one.", "/srv/guest/initrd"),
            ProviderKey.text(
                    "rootfs", "FILE", "The base image, of which each VM gets a copy.", "/srv/guest/rootfs.ext4"),
            ProviderKey.list(
                            "taps",
                            "DEVICE:HOST:GUEST",
                            "A TAP device for the pool, with the two addresses of its /30.",
                            "outpost0:172.29.0.1:172.29.0.2")
                    .matching(
                            Tap.FORM,
                            "a TAP device with its host and guest address",
                            "Write it like outpost0:172.29.0.1:172.29.0.2"),
            ProviderKey.text(
                    "ssh-key",
                    "FILE",
                    "A private key that the guest's user accepts, without a passphrase.",
                    "/srv/guest/ssh_key"),
            ProviderKey.text("host-key", "FILE", "The guest's public host key.", "/srv/guest/host_key.pub"),
            ProviderKey.text("user", "NAME", "The guest's user. Default: outpost.", "agent")
                    .withFlags("--user")
                    .matching("[A-Za-z_][\\w.-]*", "a user's name", CORRECT_IT),
            ProviderKey.integer("cpus", "N", "The number of processors. Default: 1.", 2)
                    .withFlags("--cpus")
                    .allowInRepository(InRepository.ONLY_LOWER)
                    .between(1, 32, "a number of CPUs from 1 to 32", CORRECT_IT),
            ProviderKey.text("memory", "SIZE", "The VM's memory. Default: 2g.", "4g")
                    .withFlags("--memory")
                    .allowInRepository(InRepository.ONLY_LOWER)
                    .matching("(?i)[1-9][0-9]{0,5}[mg]b?", "an amount of memory like 512m or 4g", CORRECT_IT),
            ProviderKey.text("boot-args", "TEXT", "Further arguments for the kernel.", "quiet"),
            ProviderKey.text(
                    "jailer",
                    "FILE",
                    "The jailer through which to start Firecracker, which needs jailer-user and root.",
                    "/opt/firecracker/jailer"),
            ProviderKey.text("jailer-user", "UID:GID", "The user of a jailed VM, only with jailer.", "900:900")
                    .matching("[0-9]{1,9}:[0-9]{1,9}", "a jailer-user like 900:900", CORRECT_IT));

    @Override
    public String name() {
        return "firecracker";
    }

    @Override
    public String purpose() {
        return "a separate kernel on your own host";
    }

    @Override
    public String preparation() {
        return "KVM, guest image, TAP";
    }

    @Override
    public List<ProviderKey> keys() {
        return KEYS;
    }

    @Override
    public SandboxProvider create(ProviderSettings settings) {
        ProviderTable table = ProviderTable.of(name(), KEYS).with(settings);
        boolean jailed = table.text("jailer").isPresent();
        if (jailed && table.text("jailer-user").isEmpty()) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "The Firecracker setting jailer needs a jailer-user like 900:900.",
                    "Set that too.");
        }
        if (!jailed && table.text("jailer-user").isPresent()) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "The Firecracker setting jailer-user does nothing without a jailer.",
                    "Set jailer too, or remove it.");
        }
        return new FirecrackerSandboxProvider(table);
    }
}
