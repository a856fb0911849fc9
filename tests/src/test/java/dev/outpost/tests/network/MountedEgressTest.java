package dev.outpost.tests.network;

import dev.outpost.support.Lab;
import java.util.List;

class MountedEgressTest extends EgressContract {
    @Override
    List<String> flags() {
        return List.of("--image", Lab.agentImage(), "--sandbox", "docker");
    }
}
