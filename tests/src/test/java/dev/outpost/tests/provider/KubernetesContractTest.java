package dev.outpost.tests.provider;

import dev.outpost.support.Lab;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Tag;

@Tag("engine")
class KubernetesContractTest extends LabContract {
    KubernetesContractTest() {
        super("kubernetes");
    }

    @Override
    Map<String, ?> settings() {
        return Map.of("image", Lab.image(), "namespace", Lab.require("OUTPOST_TEST_NAMESPACE"));
    }

    /** A pod lives twice as long as a short lifetime. */
    @Override
    protected Duration shortLifetime() {
        return Duration.ofSeconds(7);
    }
}
