package dev.outpost.tests.provider;

import org.junit.jupiter.api.Tag;

@Tag("engine")
class PodmanContractTest extends LabContract {
    PodmanContractTest() {
        super("podman");
    }
}
