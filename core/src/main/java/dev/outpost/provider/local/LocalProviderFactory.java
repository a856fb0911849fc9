package dev.outpost.provider.local;

import dev.outpost.provider.ProviderSettings;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxProviderFactory;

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
