package dev.outpost.daytona;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outpost.provider.ProviderKey;
import dev.outpost.provider.ProviderSettings;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxProviderFactory;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DaytonaSettingsTest {
    private final SandboxProviderFactory factory = new DaytonaProviderFactory();

    @Test
    void everyOptionOfTheBuilderIsStored() {
        SandboxProvider provider = DaytonaSandboxProvider.builder()
                .snapshot("replaced")
                .image("node:24")
                .cpus(2)
                .memory("4g")
                .disk("10GB")
                .region("eu")
                .enforcesNames(true)
                .build();
        Map<String, Object> table = Map.of(
                "image", "node:24", "cpus", 2, "memory", "4g", "disk", "10GB", "region", "eu", "enforces-names", true);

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
