package dev.outpost.tests.cloud;

import dev.outpost.provider.SandboxProvider;
import dev.outpost.support.Lab;
import dev.outpost.support.cloud.CloudStandIn;
import dev.outpost.testkit.SandboxProviderContract;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Tag;

/** The contract, for a hosted provider against its stand-in. */
@Tag("engine")
abstract class StandInContract extends SandboxProviderContract {
    private final Cloud cloud;
    private CloudStandIn standIn;

    StandInContract(Cloud cloud) {
        this.cloud = cloud;
    }

    private synchronized CloudStandIn standIn() {
        if (standIn == null) {
            CloudStandIn started = cloud.standIn();
            // The suite closes its last sandbox after any clean-up of this class.
            Runtime.getRuntime().addShutdownHook(new Thread(started::close));
            standIn = started;
        }
        return standIn;
    }

    @Override
    protected SandboxProvider provider() {
        return cloud.provider(standIn(), Map.of());
    }

    @Override
    protected SandboxProvider providerWithoutSettings() {
        return cloud.provider(Map.of());
    }

    @Override
    protected Map<String, String> environment(Path home) {
        Map<String, String> environment = Lab.environment(home);
        environment.putAll(standIn().environment());
        return environment;
    }

    @Override
    protected Duration shortLifetime() {
        return Duration.ofSeconds(cloud == Cloud.VERCEL ? 8 : 16);
    }
}
