package dev.outpost.provider.container;

import dev.outpost.provider.ProviderKey;
import dev.outpost.provider.ProviderKey.InRepository;
import dev.outpost.provider.ProviderSettings;
import dev.outpost.provider.ProviderTable;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxProviderFactory;
import dev.outpost.provider.engine.Engine;
import java.util.List;

/** Makes the providers named {@code docker} and {@code podman}, which have the same settings. */
public abstract class ContainerProviderFactory implements SandboxProviderFactory {
    static final List<ProviderKey> KEYS = List.of(
            ProviderKey.text(
                            "image",
                            "IMAGE",
                            "The container's image. Default: " + ContainerOptions.DEFAULT_IMAGE,
                            "node:24")
                    .withFlags("--image")
                    .allowInRepository(InRepository.ANY_VALUE)
                    .matching("\\w[\\w.:/@\\[\\]-]*", "an image's name", "Write it like node:24."),
            ProviderKey.number("cpus", "N", "The most processors to use, such as 1.5.", 1.5)
                    .withFlags("--cpus")
                    .allowInRepository(InRepository.ONLY_LOWER)
                    .between(0.01, Double.MAX_VALUE, "a number of CPUs", "Give 0.01 or more."),
            ProviderKey.text("memory", "SIZE", "The most memory to use, such as 4g.", "4g")
                    .withFlags("--memory")
                    .allowInRepository(InRepository.ONLY_LOWER)
                    .matching("(?i)[1-9]\\d*(\\.\\d+)?[mg]b?", "an amount of memory", "Write 512m or 4g."),
            ProviderKey.integer(
                            "pids-limit",
                            "N",
                            "The most processes and threads to allow. Default: " + ContainerOptions.DEFAULT_PIDS_LIMIT,
                            1024)
                    .withFlags("--pids-limit")
                    .allowInRepository(InRepository.ONLY_LOWER)
                    .between(32, Integer.MAX_VALUE, "a usable process limit", "Give 32 or more. Threads count too."),
            ProviderKey.list("mounts", "HOST:GUEST[:ro]", "Mount a host path.", "/srv/datasets:/datasets:ro")
                    .withFlags("--mount", "--mounts")
                    .matching(
                            ContainerOptions.MOUNT,
                            "a mount",
                            "Write /host/path:/guest/path, and add :ro for read-only."),
            ProviderKey.list(
                            "networks",
                            "NAME",
                            "Join one of the engine's networks, or none. Default: the engine's.",
                            "backend")
                    .withFlags("--network", "--networks")
                    .matching("\\w\\S*", "a network's name", "Name a network of the engine, or none."),
            ProviderKey.text("user", "UID:GID", "The user in the container. Default: you.", "1000:1000")
                    .withFlags("--user")
                    .matching("\\d{1,10}:\\d{1,10}", "a user", "Give two numbers, like 1000:1000."),
            ProviderKey.text(
                            "selinux",
                            "disable|relabel",
                            "How mounts are labelled for SELinux. Default: disable.",
                            "relabel")
                    .withFlags("--selinux")
                    .matching("disable|relabel", "an SELinux mode", "Choose disable or relabel."),
            ProviderKey.text(
                            "runtime",
                            "NAME",
                            "One of the engine's runtimes, such as gVisor's or Kata's. Default: the engine's.",
                            "runsc")
                    .withFlags("--runtime")
                    .matching("[\\w/][\\w./-]*", "a runtime's name", "Write it like runsc."),
            ProviderKey.flag("isolated", "Upload the repository instead of mounting it.", true)
                    .withFlags("--isolated")
                    .allowInRepository(InRepository.ONLY_TRUE));

    private final String name;
    private final String purpose;

    private ContainerProviderFactory(String name, String purpose) {
        this.name = name;
        this.purpose = purpose;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String purpose() {
        return purpose;
    }

    @Override
    public String preparation() {
        return "engine, image";
    }

    @Override
    public List<ProviderKey> keys() {
        return KEYS;
    }

    @Override
    public SandboxProvider create(ProviderSettings settings) {
        return new ContainerProvider(
                Engine.named(name),
                ContainerOptions.of(ProviderTable.of(name, KEYS).with(settings)));
    }

    /** The factory named {@code docker}. */
    public static final class Docker extends ContainerProviderFactory {
        public Docker() {
            super("docker", "a reproducible environment");
        }
    }

    /** The factory named {@code podman}. */
    public static final class Podman extends ContainerProviderFactory {
        public Podman() {
            super("podman", "the same, with no daemon or root");
        }
    }
}
