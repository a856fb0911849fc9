package dev.outpost.tests.network;

import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.podman.PodmanSandboxProvider;
import dev.outpost.support.Lab;
import java.util.List;

class RootlessEgressTest extends EgressContract {
    @Override
    SandboxProvider provider() {
        return PodmanSandboxProvider.builder().image(Lab.agentImage()).build();
    }

    @Override
    List<String> flags() {
        return List.of("--image", Lab.agentImage(), "--sandbox", "podman");
    }
}
