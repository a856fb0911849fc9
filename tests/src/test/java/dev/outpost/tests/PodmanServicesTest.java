package dev.outpost.tests;

import org.junit.jupiter.api.Tag;

/** The lab's rootless Podman has no network to give. */
@Tag("engine")
@Tag("root")
class PodmanServicesTest extends ServicesContract {
    PodmanServicesTest() {
        engine = "podman";
    }
}
