package dev.outpost.catalog;

import dev.outpost.provider.ProviderKey;
import dev.outpost.provider.ProviderSettings;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxProviderFactory;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sandbox providers on the class path. */
public final class Providers {
    public static final String DEFAULT = "docker";

    private static final Set<String> SEPARATE_ARTIFACTS = Set.of("vercel", "daytona", "kubernetes");

    /** Looking for the factories reads every jar, and a run asks for them many times. */
    private static volatile @Nullable Found found;

    private record Found(@Nullable ClassLoader loader, Map<String, SandboxProviderFactory> factories) {}

    private Providers() {}

    /** In order of name. */
    public static Map<String, SandboxProviderFactory> installed() {
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        Found known = found;
        if (known == null || !Objects.equals(known.loader(), loader)) {
            Map<String, SandboxProviderFactory> factories = new TreeMap<>();
            ServiceLoader.load(SandboxProviderFactory.class, loader)
                    .forEach(factory -> factories.put(factory.name(), factory));
            known = new Found(loader, Collections.unmodifiableMap(factories));
            found = known;
        }
        return known.factories();
    }

    /** True also for a provider whose artifact is not installed, since settings are shared between machines. */
    public static boolean exists(String name) {
        return SEPARATE_ARTIFACTS.contains(name) || installed().containsKey(name);
    }

    /** The keys that a provider declares. None if it is not installed. */
    public static List<ProviderKey> keys(String name) {
        return Optional.ofNullable(installed().get(name))
                .map(SandboxProviderFactory::keys)
                .orElse(List.of());
    }

    /** The keys that have flags, which go to whichever provider is chosen. The default provider's words describe them. */
    public static List<ProviderKey> commonKeys() {
        Map<String, SandboxProviderFactory> factories = installed();
        Map<String, ProviderKey> keys = new LinkedHashMap<>();
        Stream.concat(Stream.ofNullable(factories.get(DEFAULT)), factories.values().stream())
                .flatMap(factory -> factory.keys().stream())
                .filter(key -> !key.flags().isEmpty())
                .forEach(key -> keys.putIfAbsent(key.name(), key));
        return List.copyOf(keys.values());
    }

    /** The provider that a record names. It needs no settings, since the record's locator holds the rest. */
    public static SandboxProvider recorded(String name) {
        if (!installed().containsKey(name)) {
            throw notInstalled(name);
        }
        return create(name, Map.of());
    }

    public static SandboxProviderFactory factory(String name) {
        Map<String, SandboxProviderFactory> factories = installed();
        SandboxProviderFactory factory = factories.get(name);
        if (factory == null) {
            throw SEPARATE_ARTIFACTS.contains(name)
                    ? notInstalled(name)
                    : new OutpostException(
                            ErrorCode.INVALID_INPUT,
                            "There is no sandbox provider named '" + name + "'.",
                            "Choose one of: " + String.join(", ", factories.keySet()) + ".");
        }
        return factory;
    }

    public static SandboxProvider create(String name, Map<String, ?> table) {
        ProviderSettings settings = ProviderSettings.of(name, table);
        SandboxProvider provider = factory(name).create(settings);
        settings.refuseUnknownKeys();
        return provider;
    }

    private static OutpostException notInstalled(String name) {
        return new OutpostException(
                ErrorCode.PROVIDER_UNAVAILABLE,
                "The " + name + " provider is not installed.",
                "Put " + (SEPARATE_ARTIFACTS.contains(name) ? "dev.outpost:outpost-" + name : "its artifact")
                        + " on the class path. These are installed: "
                        + String.join(", ", installed().keySet()) + ".");
    }
}
