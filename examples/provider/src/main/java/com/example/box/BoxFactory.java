package com.example.box;

import dev.outpost.provider.ProviderKey;
import dev.outpost.provider.ProviderSettings;
import dev.outpost.provider.ProviderTable;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxProviderFactory;
import java.util.List;

/** Named in {@code META-INF/services}, so that settings and recovery find the provider by its name. */
public final class BoxFactory implements SandboxProviderFactory {
    @Override
    public String name() {
        return "box";
    }

    @Override
    public String purpose() {
        return "learning how a provider works";
    }

    @Override
    public String preparation() {
        return "Docker, image";
    }

    @Override
    public List<ProviderKey> keys() {
        return List.of(ProviderKey.text("image", "IMAGE", "The box's image. Default: outpost-agent:latest", "node:24")
                .withFlags("--image")
                .allowInRepository(ProviderKey.InRepository.ANY_VALUE));
    }

    @Override
    public SandboxProvider create(ProviderSettings settings) {
        return new BoxProvider(ProviderTable.of(name(), keys()).with(settings));
    }
}
