package dev.outpost.tests.provider;

import org.junit.jupiter.api.Tag;

@Tag("engine")
class DockerContractTest extends LabContract {
    DockerContractTest() {
        super("docker");
    }
}
