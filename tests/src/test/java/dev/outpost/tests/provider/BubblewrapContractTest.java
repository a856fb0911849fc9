package dev.outpost.tests.provider;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Tag;

@Tag("engine")
class BubblewrapContractTest extends LabContract {
    BubblewrapContractTest() {
        super("bubblewrap");
    }

    @Override
    Map<String, ?> settings() {
        return Map.of();
    }

    @Override
    protected Duration shortLifetime() {
        return Duration.ofSeconds(3);
    }
}
