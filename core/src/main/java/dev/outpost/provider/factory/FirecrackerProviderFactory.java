package dev.outpost.provider.factory;

import dev.outpost.provider.ProviderSettings;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxProviderFactory;
import dev.outpost.provider.firecracker.FirecrackerSandboxProvider;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.nio.file.Path;
import java.util.Optional;

/** Makes the provider named {@code firecracker} from its settings. */
public final class FirecrackerProviderFactory implements SandboxProviderFactory {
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
        return "KVM host, kernel, rootfs, TAP, SSH key";
    }

    @Override
    public SandboxProvider create(ProviderSettings settings) {
        FirecrackerSandboxProvider.Builder builder = FirecrackerSandboxProvider.builder();
        settings.text("binary").map(Path::of).ifPresent(builder::binary);
        settings.text("kernel").map(Path::of).ifPresent(builder::kernel);
        settings.text("initrd").map(Path::of).ifPresent(builder::initrd);
        settings.text("rootfs").map(Path::of).ifPresent(builder::rootfs);
        settings.text("ssh-key").map(Path::of).ifPresent(builder::sshKey);
        settings.text("host-key").map(Path::of).ifPresent(builder::hostKey);
        for (String tap : settings.texts("taps")) {
            String[] parts = tap.split(":", 3);
            if (parts.length < 3) {
                throw invalid(
                        "'" + tap + "' is not a TAP device with its host and guest address.",
                        "Write it like outpost0:172.29.0.1:172.29.0.2");
            }
            builder.tap(parts[0], parts[1], parts[2]);
        }
        settings.text("user").ifPresent(builder::user);
        settings.integer("cpus").ifPresent(builder::cpus);
        settings.text("memory").ifPresent(builder::memory);
        settings.text("boot-args").ifPresent(builder::bootArgs);
        Optional<String> jailer = settings.text("jailer");
        String owner = settings.text("jailer-user").orElse("");
        if (jailer.isPresent()) {
            if (!owner.matches("[0-9]{1,9}:[0-9]{1,9}")) {
                throw invalid("'" + owner + "' is not a jailer-user like 900:900.", "Correct the Firecracker setting.");
            }
            String[] ids = owner.split(":", 2);
            builder.jailer(Path.of(jailer.get()), Integer.parseInt(ids[0]), Integer.parseInt(ids[1]));
        } else if (!owner.isEmpty()) {
            throw invalid(
                    "The Firecracker setting jailer-user does nothing without a jailer.",
                    "Set jailer too, or remove it.");
        }
        return builder.build();
    }

    private static OutpostException invalid(String message, String remedy) {
        return new OutpostException(ErrorCode.INVALID_INPUT, message, remedy);
    }
}
