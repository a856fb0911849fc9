package dev.outpost.provider.docker;

import dev.outpost.provider.container.ContainerBuilder;
import dev.outpost.provider.container.ContainerProvider;

/** Runs each sandbox in a container, through the user's own {@code docker} client. */
public final class DockerSandboxProvider extends ContainerProvider {
    private DockerSandboxProvider(Builder builder) {
        super(builder);
    }

    /** Mounts the work tree into the image that {@code outpost image build} makes. */
    public static DockerSandboxProvider create() {
        return builder().build();
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Builds a {@link DockerSandboxProvider}. */
    public static final class Builder extends ContainerBuilder<Builder> {
        private Builder() {
            super("docker");
        }

        public DockerSandboxProvider build() {
            return new DockerSandboxProvider(this);
        }
    }
}
