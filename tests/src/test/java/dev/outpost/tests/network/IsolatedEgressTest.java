package dev.outpost.tests.network;

import dev.outpost.provider.RepositoryMode;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.docker.DockerSandboxProvider;
import dev.outpost.support.Lab;
import java.util.List;

class IsolatedEgressTest extends EgressContract {
    @Override
    SandboxProvider provider() {
        return DockerSandboxProvider.builder()
                .image(Lab.agentImage())
                .repositoryMode(RepositoryMode.ISOLATED)
                .build();
    }

    @Override
    List<String> flags() {
        return List.of("--image", Lab.agentImage(), "--isolated");
    }
}
