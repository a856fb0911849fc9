package dev.outpost.tests.provider;

import org.junit.jupiter.api.Tag;

/** Root's Podman is another engine than an ordinary user's: it has a network, and maps no ids. */
@Tag("root")
class RootfulPodmanContractTest extends PodmanContractTest {}
