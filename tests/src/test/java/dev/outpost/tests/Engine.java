package dev.outpost.tests;

import dev.outpost.provider.RepositoryMode;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.docker.DockerSandboxProvider;
import dev.outpost.provider.podman.PodmanSandboxProvider;
import dev.outpost.support.Lab;
import java.util.List;

/** The lab's real containers, for tests tagged {@code engine}. They have no network, which is quicker. */
enum Engine implements Target {
    DOCKER("docker", RepositoryMode.MOUNTED),
    DOCKER_ISOLATED("docker", RepositoryMode.ISOLATED),
    PODMAN("podman", RepositoryMode.MOUNTED),
    PODMAN_ISOLATED("podman", RepositoryMode.ISOLATED);

    private final String client;
    private final RepositoryMode mode;

    Engine(String client, RepositoryMode mode) {
        this.client = client;
        this.mode = mode;
    }

    static Engine of(String client, RepositoryMode mode) {
        return List.of(values()).stream()
                .filter(engine -> engine.client.equals(client) && engine.mode == mode)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("'" + client + "' is neither docker nor podman"));
    }

    @Override
    public SandboxProvider provider() {
        return client.equals("docker")
                ? DockerSandboxProvider.builder()
                        .image(Lab.image())
                        .network("none")
                        .repositoryMode(mode)
                        .build()
                : PodmanSandboxProvider.builder()
                        .image(Lab.image())
                        .network("none")
                        .repositoryMode(mode)
                        .build();
    }

    @Override
    public List<String> flags() {
        String isolation = mode == RepositoryMode.ISOLATED ? "--isolated" : "--no-isolated";
        return List.of("--sandbox", client, "--image", Lab.image(), "--network", "none", isolation);
    }

    @Override
    public String client() {
        return client;
    }
}
