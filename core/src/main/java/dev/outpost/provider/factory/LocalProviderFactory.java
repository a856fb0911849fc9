package dev.outpost.provider.factory;

import dev.outpost.provider.ProviderSettings;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxProviderFactory;
import dev.outpost.provider.local.LocalSandboxProvider;

/** Makes the provider named {@code local}, which has no settings. */
public final class LocalProviderFactory implements SandboxProviderFactory {
    @Override
    public String name() {
        return "local";
    }

    @Override
    public String purpose() {
        return "trusted code that needs your tools";
    }

    @Override
    public String preparation() {
        return "agent CLI, tools";
    }

    @Override
    public SandboxProvider create(ProviderSettings settings) {
        return LocalSandboxProvider.create();
    }
}
