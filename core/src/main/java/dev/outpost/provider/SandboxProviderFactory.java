package dev.outpost.provider;

import java.util.List;
import java.util.ServiceLoader;

/** Makes a provider from its name and settings. Found through {@link ServiceLoader}, so it must be light to load. */
public interface SandboxProviderFactory {
    /** What the user gives to {@code --sandbox}, and the name of the providers that it makes. */
    String name();

    /** When to choose this provider, in a few words for the comparison table. */
    String purpose();

    /** What the user must have ready, in a few words for the comparison table. */
    String preparation();

    /**
     * The keys that {@link #create} reads. Every start of the command line calls this. A factory that declares none still
     * gets its table, but has no flags and no entry in the reference.
     */
    default List<ProviderKey> keys() {
        return List.of();
    }

    /** Reads every key that it knows, so that the rest can be reported as mistakes. No settings at all are valid. */
    SandboxProvider create(ProviderSettings settings);
}
