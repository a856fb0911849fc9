package com.example.box;

import dev.outpost.provider.ProviderSettings;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxProviderFactory;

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
    public SandboxProvider create(ProviderSettings settings) {
        return new BoxProvider(settings.text("image").orElse("outpost-agent:latest"));
    }
}
