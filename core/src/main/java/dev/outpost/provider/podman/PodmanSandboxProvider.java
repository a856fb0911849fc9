package dev.outpost.provider.podman;

import dev.outpost.provider.container.ContainerBuilder;
import dev.outpost.provider.container.ContainerProvider;

/** Runs each sandbox in a container, through the user's own {@code podman} client. */
public final class PodmanSandboxProvider extends ContainerProvider {
    private PodmanSandboxProvider(Builder builder) {
        super(builder);
    }

    /** Mounts the work tree into the image that {@code outpost image build} makes. */
    public static PodmanSandboxProvider create() {
        return builder().build();
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Builds a {@link PodmanSandboxProvider}. */
    public static final class Builder extends ContainerBuilder<Builder> {
        private Builder() {
            super("podman");
        }

        public PodmanSandboxProvider build() {
            return new PodmanSandboxProvider(this);
        }
    }
}
