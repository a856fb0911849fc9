package dev.outpost.kubernetes.factory;

import dev.outpost.kubernetes.KubernetesSandboxProvider;
import dev.outpost.provider.ProviderSettings;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxProviderFactory;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.nio.file.Path;
import java.time.Duration;

/** Makes the provider named {@code kubernetes} from its settings. */
public final class KubernetesProviderFactory implements SandboxProviderFactory {
    @Override
    public String name() {
        return "kubernetes";
    }

    @Override
    public String purpose() {
        return "many runs on your cluster";
    }

    @Override
    public String preparation() {
        return "artifact, kubectl, image";
    }

    @Override
    public SandboxProvider create(ProviderSettings settings) {
        KubernetesSandboxProvider.Builder builder = KubernetesSandboxProvider.builder();
        settings.text("context").ifPresent(builder::context);
        settings.text("namespace").ifPresent(builder::namespace);
        settings.text("image").ifPresent(builder::image);
        settings.number("cpus").ifPresent(builder::cpus);
        settings.number("cpu-request").ifPresent(builder::cpuRequest);
        settings.text("memory").ifPresent(builder::memory);
        settings.text("memory-request").ifPresent(builder::memoryRequest);
        settings.text("disk").ifPresent(builder::disk);
        settings.text("runtime-class").ifPresent(builder::runtimeClass);
        for (String label : settings.texts("node-selector")) {
            int equals = label.indexOf('=');
            check(equals > 0, label, "a node's label", "Write NAME=VALUE.");
            builder.nodeSelector(label.substring(0, equals), label.substring(equals + 1));
        }
        settings.texts("pull-secrets").forEach(builder::pullSecret);
        settings.text("user").ifPresent(builder::user);
        settings.text("pod-template").ifPresent(file -> {
            // A relative path would be read from whichever repository is current, where an agent can write.
            check(file.matches("/\\P{Cntrl}+"), file, "an absolute path", "Give the pod template's whole path.");
            builder.podTemplate(Path.of(file));
        });
        settings.integer("start-seconds").map(Duration::ofSeconds).ifPresent(builder::startTimeout);
        return builder.build();
    }

    private static void check(boolean valid, String value, String what, String remedy) {
        if (!valid) {
            throw new OutpostException(ErrorCode.INVALID_INPUT, "'" + value + "' is not " + what + ".", remedy);
        }
    }
}
