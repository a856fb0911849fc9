package dev.outpost.provider.container;

import dev.outpost.provider.Mount;
import dev.outpost.provider.ProviderTable;
import dev.outpost.provider.RepositoryMode;
import dev.outpost.provider.SelinuxMode;
import dev.outpost.provider.engine.Engine;
import java.util.Locale;

/**
 * The options of the Docker and Podman builders. Each method refuses a bad value at once.
 *
 * @param <B> the builder's own class
 */
public abstract class ContainerBuilder<B extends ContainerBuilder<B>> {
    final Engine engine;
    ContainerOptions options;

    /** For the Docker and Podman builders only. The name is {@code docker} or {@code podman}. */
    protected ContainerBuilder(String name) {
        engine = Engine.named(name);
        options = ContainerOptions.of(ProviderTable.of(name, ContainerProviderFactory.KEYS));
    }

    /** An image with {@code sh}, {@code git} and {@code tar}. It is pulled if it is missing. */
    public B image(String image) {
        return use(options.with("image", image));
    }

    public B cpus(double cpus) {
        return use(options.with("cpus", cpus));
    }

    /** Such as {@code 512m} or {@code 4g}, swap included. */
    public B memory(String memory) {
        return use(options.with("memory", memory));
    }

    /** The most processes and threads at one time. The default is 8192. */
    public B pidsLimit(int limit) {
        return use(options.with("pids-limit", limit));
    }

    /** Adds a mount. An isolated container can have none. */
    public B mount(Mount mount) {
        return use(options.withMount(mount));
    }

    /** Adds a network. With none added, the container joins the engine's default. */
    public B network(String network) {
        return use(options.withNetwork(network));
    }

    /** The {@code uid:gid} of commands, in numbers. The default makes the host's user own what they write. */
    public B user(String user) {
        return use(options.with("user", user));
    }

    /** One that the engine has been given, such as gVisor's {@code runsc}. */
    public B runtime(String name) {
        return use(options.with("runtime", name));
    }

    /** The default is {@link SelinuxMode#DISABLE}. */
    public B selinux(SelinuxMode mode) {
        return use(options.with("selinux", mode.name().toLowerCase(Locale.ROOT)));
    }

    /** The default is {@link RepositoryMode#MOUNTED}. */
    public B repositoryMode(RepositoryMode mode) {
        return use(options.with("isolated", mode == RepositoryMode.ISOLATED));
    }

    @SuppressWarnings("unchecked") // Each subclass names itself as B.
    private B use(ContainerOptions changed) {
        options = changed;
        return (B) this;
    }
}
