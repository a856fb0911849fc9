package dev.outpost.provider.docker;

import dev.outpost.provider.Capabilities;
import dev.outpost.provider.Diagnosis;
import dev.outpost.provider.Host;
import dev.outpost.provider.Lease;
import dev.outpost.provider.Locator;
import dev.outpost.provider.Mount;
import dev.outpost.provider.RepositoryMode;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.provider.SelinuxMode;
import dev.outpost.provider.container.ContainerOptions;
import dev.outpost.provider.container.ContainerProvider;
import dev.outpost.provider.container.Engine;
import java.util.List;
import java.util.Optional;

/**
 * Runs each sandbox in a container, through the user's own {@code docker} client. Commands there run as the host's user,
 * with no capabilities and none of the host's variables.
 */
public final class DockerSandboxProvider implements SandboxProvider {
    private final SandboxProvider containers;

    private DockerSandboxProvider(ContainerOptions options) {
        containers = new ContainerProvider(Engine.DOCKER, options);
    }

    /** Mounts the work tree into the image that {@code outpost image build} makes. */
    public static DockerSandboxProvider create() {
        return builder().build();
    }

    public static Builder builder() {
        return new Builder();
    }

    @Override
    public String name() {
        return containers.name();
    }

    @Override
    public Capabilities capabilities() {
        return containers.capabilities();
    }

    @Override
    public Locator locate(Host host, String name) {
        return containers.locate(host, name);
    }

    @Override
    public Lease acquire(Host host, SandboxSpec spec) {
        return containers.acquire(host, spec);
    }

    @Override
    public Optional<Lease> find(Host host, Locator locator) {
        return containers.find(host, locator);
    }

    @Override
    public void remove(Host host, Locator locator) {
        containers.remove(host, locator);
    }

    @Override
    public void removeVolume(Host host, Locator locator) {
        containers.removeVolume(host, locator);
    }

    @Override
    public List<Diagnosis> diagnose(Host host) {
        return containers.diagnose(host);
    }

    @Override
    public boolean lacksCommand(Host host, String command) {
        return containers.lacksCommand(host, command);
    }

    /** Builds a {@link DockerSandboxProvider}. Each method refuses a bad value at once. */
    public static final class Builder {
        private final ContainerOptions options = new ContainerOptions();

        private Builder() {}

        /** An image with {@code sh}, {@code git} and {@code tar}. It is pulled if it is missing. */
        public Builder image(String image) {
            options.image(image);
            return this;
        }

        public Builder cpus(double cpus) {
            options.cpus(cpus);
            return this;
        }

        /** Such as {@code 512m} or {@code 4g}, swap included. */
        public Builder memory(String memory) {
            options.memory(memory);
            return this;
        }

        /** The most processes and threads at one time. The default is 8192. */
        public Builder pidsLimit(int limit) {
            options.pidsLimit(limit);
            return this;
        }

        /** Adds a mount. An isolated container can have none. */
        public Builder mount(Mount mount) {
            options.mount(mount);
            return this;
        }

        /** Adds a network. With none added, the container joins the engine's default. */
        public Builder network(String network) {
            options.network(network);
            return this;
        }

        /** The {@code uid:gid} of commands, in numbers. The default makes the host's user own what they write. */
        public Builder user(String user) {
            options.user(user);
            return this;
        }

        /** The default is {@link SelinuxMode#DISABLE}. */
        public Builder selinux(SelinuxMode mode) {
            options.selinux(mode);
            return this;
        }

        /** The default is {@link RepositoryMode#MOUNTED}. */
        public Builder repositoryMode(RepositoryMode mode) {
            options.repositoryMode(mode);
            return this;
        }

        public DockerSandboxProvider build() {
            return new DockerSandboxProvider(options);
        }
    }
}
