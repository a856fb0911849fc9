package dev.outpost.tests.network;

import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.podman.PodmanSandboxProvider;
import dev.outpost.support.AsUser;
import dev.outpost.support.Lab;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The nested class runs only in a child JVM: Surefire leaves static ones alone. */
@Tag("engine")
class RootlessEgressTest {
    @Test
    void rootlessPodmanKeepsTheContract() {
        AsUser.rootless().test(RootlessPodman.class);
    }

    static class RootlessPodman extends EgressContract {
        @Override
        SandboxProvider provider() {
            return PodmanSandboxProvider.builder().image(Lab.agentImage()).build();
        }

        @Override
        List<String> flags() {
            return List.of("--sandbox", "podman");
        }
    }
}
