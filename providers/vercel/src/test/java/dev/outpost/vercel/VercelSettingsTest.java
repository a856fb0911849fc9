package dev.outpost.vercel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outpost.provider.ProviderKey;
import dev.outpost.provider.ProviderSettings;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxProviderFactory;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class VercelSettingsTest {
    private final SandboxProviderFactory factory = new VercelProviderFactory();

    @Test
    void everyOptionOfTheBuilderIsStored() {
        SandboxProvider provider = VercelSandboxProvider.builder()
                .image("replaced")
                .snapshot("snap")
                .cpus(4)
                .region("iad1")
                .apiUrl(URI.create("https://api.example.com"))
                .requestTimeout(Duration.ofMillis(2500))
                .renewal(Duration.ofMinutes(2))
                .build();
        Map<String, Object> table = Map.of(
                "snapshot",
                "snap",
                "cpus",
                4,
                "region",
                "iad1",
                "api-url",
                "https://api.example.com",
                "request-seconds",
                2,
                "renewal-seconds",
                120);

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

    @Test
    void anAddressWithALoginIsRefusedAndNotRepeated() {
        String url = "https://me:hunter2@api.example.com";

        assertThatThrownBy(() -> VercelSandboxProvider.builder().apiUrl(URI.create(url)))
                .hasMessageContaining("holds a login")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> create(Map.of("api-url", url)))
                .hasMessageContaining("holds a login")
                .hasMessageNotContaining("hunter2");
    }

    private SandboxProvider create(Map<String, Object> table) {
        ProviderSettings settings = ProviderSettings.of(factory.name(), table);
        SandboxProvider provider = factory.create(settings);
        settings.refuseUnknownKeys();
        return provider;
    }
}
