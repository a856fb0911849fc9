package dev.outpost.tests;

import dev.outpost.job.Egress;
import dev.outpost.job.Job;
import dev.outpost.provider.RepositoryMode;
import dev.outpost.provider.podman.PodmanSandboxProvider;
import dev.outpost.support.Lab;
import org.junit.jupiter.api.Tag;

/** The lab's rootless containers reach a server only through the gateway. */
@Tag("full")
class PodmanMavenCacheTest extends MavenCacheTest {
    @Override
    Job.Builder inSandbox(Job.Builder job, RepositoryMode mode) {
        return job.sandboxProvider(PodmanSandboxProvider.builder()
                        .image(Lab.agentImage())
                        .repositoryMode(mode)
                        .build())
                .egress(Egress.allow(Lab.hostAddress()));
    }
}
