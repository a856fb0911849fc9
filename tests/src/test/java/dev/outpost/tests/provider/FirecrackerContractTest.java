package dev.outpost.tests.provider;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Tag;

/** Only root may open the lab's TUN device, or run the jailer. */
@org.junit.jupiter.api.parallel.ResourceLock(Vms.DEVICES)
@Tag("engine")
@Tag("root")
class FirecrackerContractTest extends LabContract {
    FirecrackerContractTest() {
        super("firecracker");
    }

    @Override
    Map<String, ?> settings() {
        return Vms.settings();
    }

    @Override
    protected Duration shortLifetime() {
        return Duration.ofSeconds(45);
    }
}
