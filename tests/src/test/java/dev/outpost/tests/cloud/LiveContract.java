package dev.outpost.tests.cloud;

import dev.outpost.catalog.Providers;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.support.Lab;
import dev.outpost.testkit.SandboxProviderContract;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** The contract against the real service that the property {@code cloud} names. It runs only when asked for by name. */
class LiveContract extends SandboxProviderContract {
    @Override
    protected SandboxProvider provider() {
        return Providers.create(System.getProperty("cloud", "(add -Dcloud=vercel or -Dcloud=daytona)"), Map.of());
    }

    @Override
    protected SandboxProvider providerWithoutSettings() {
        return provider();
    }

    @Override
    protected Map<String, String> environment(Path home) {
        Map<String, String> environment = Lab.environment(home);
        System.getenv().forEach((name, value) -> {
            if (name.matches("(VERCEL|DAYTONA)_.*")) {
                environment.put(name, value);
            }
        });
        return environment;
    }

    @Override
    protected Duration shortLifetime() {
        return Duration.ofSeconds(60);
    }
}
