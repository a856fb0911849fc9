package dev.outpost.tests.provider;

import dev.outpost.support.Lab;
import java.util.Map;
import org.junit.jupiter.api.Tag;

@Tag("engine")
class IsolatedDockerContractTest extends LabContract {
    IsolatedDockerContractTest() {
        super("docker");
    }

    @Override
    Map<String, ?> settings() {
        return Map.of("image", Lab.image(), "isolated", true);
    }
}
