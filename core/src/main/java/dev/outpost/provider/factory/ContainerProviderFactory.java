package dev.outpost.provider.factory;

import dev.outpost.provider.ProviderSettings;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxProviderFactory;
import dev.outpost.provider.container.ContainerOptions;
import dev.outpost.provider.container.ContainerProvider;
import dev.outpost.provider.container.Engine;

/** Makes the providers named {@code docker} and {@code podman}, which have the same settings. */
public abstract class ContainerProviderFactory implements SandboxProviderFactory {
    private final Engine engine;
    private final String name;
    private final String purpose;

    private ContainerProviderFactory(Engine engine, String name, String purpose) {
        this.engine = engine;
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
    public SandboxProvider create(ProviderSettings settings) {
        ContainerOptions options = new ContainerOptions();
        options.read(settings);
        return new ContainerProvider(engine, options);
    }

    public static final class Docker extends ContainerProviderFactory {
        public Docker() {
            super(Engine.DOCKER, "docker", "a reproducible environment, on a laptop or a CI runner");
        }
    }

    public static final class Podman extends ContainerProviderFactory {
        public Podman() {
            super(Engine.PODMAN, "podman", "the same as Docker, without a daemon or root");
        }
    }
}
