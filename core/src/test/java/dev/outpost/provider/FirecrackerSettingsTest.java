package dev.outpost.provider;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outpost.provider.factory.FirecrackerProviderFactory;
import dev.outpost.result.OutpostException;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FirecrackerSettingsTest {
    @ParameterizedTest
    @CsvSource({
        "jailer-user, 900:900, without a jailer",
        "jailer, /usr/bin/jailer, like 900:900",
        "taps, outpost0, is not a TAP device",
        "taps, outpost0:a:b, is not a TAP device"
    })
    void aSettingThatCannotTakeEffectIsRefused(String key, String value, String message) {
        assertThatThrownBy(() ->
                        new FirecrackerProviderFactory().create(ProviderSettings.of("firecracker", Map.of(key, value))))
                .isInstanceOf(OutpostException.class)
                .hasMessageContaining(message);
    }
}
