package dev.outpost.kubernetes;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outpost.provider.ProviderKey;
import dev.outpost.provider.ProviderSettings;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxProviderFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class KubernetesSettingsTest {
    private final SandboxProviderFactory factory = new KubernetesProviderFactory();

    @Test
    void everyOptionOfTheBuilderIsStored() {
        SandboxProvider provider = KubernetesSandboxProvider.builder()
                .context("staging")
                .namespace("agents")
                .image("node:24")
                .cpus(2)
                .cpuRequest(0.5)
                .memory("4g")
                .memoryRequest("512Mi")
                .disk("20g")
                .runtimeClass("gvisor")
                .nodeSelector("pool", "agents")
                .pullSecret("login")
                .user("2:3")
                .podTemplate(Path.of("pod.yaml"))
                .startTimeout(Duration.ofMinutes(2))
                .build();
        Map<String, Object> table = Map.ofEntries(
                entry("context", "staging"),
                entry("namespace", "agents"),
                entry("image", "node:24"),
                entry("cpus", 2.0),
                entry("cpu-request", 0.5),
                entry("memory", "4g"),
                entry("memory-request", "512Mi"),
                entry("disk", "20g"),
                entry("runtime-class", "gvisor"),
                entry("node-selector", List.of("pool=agents")),
                entry("pull-secrets", List.of("login")),
                entry("user", "2:3"),
                entry("pod-template", Path.of("pod.yaml").toAbsolutePath().toString()),
                entry("start-seconds", 120));

        assertThat(provider.settings()).contains(table);
        assertThat(create(table).settings()).contains(table);
    }

    @Test
    void theFactoryReadsExactlyItsKeysAndAcceptsTheirExamples() {
        for (ProviderKey key : factory.keys()) {
            Map<String, Object> table = Map.of(key.name(), key.example());
            assertThat(create(table).settings()).contains(table);
        }
        List<String> names =
                factory.keys().stream().map(ProviderKey::name).sorted().toList();
        assertThatThrownBy(() -> create(Map.of("unknown", true)))
                .hasMessageContaining("Its settings are: " + String.join(", ", names) + ".");
    }

    private SandboxProvider create(Map<String, Object> table) {
        ProviderSettings settings = ProviderSettings.of(factory.name(), table);
        SandboxProvider provider = factory.create(settings);
        settings.refuseUnknownKeys();
        return provider;
    }
}
