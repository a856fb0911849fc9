package dev.outpost.provider;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The values of a provider's declared keys, each checked when it is set. Immutable. A provider's builder and its factory both
 * fill one, and the provider returns its {@link #values} as its {@link SandboxProvider#settings}.
 *
 * <p>Naming a key that was not declared, or reading one as another type, throws {@link IllegalArgumentException}.
 */
public final class ProviderTable {
    private final String provider;
    private final List<ProviderKey> keys;
    private final Map<String, Object> values;

    private ProviderTable(String provider, List<ProviderKey> keys, Map<String, Object> values) {
        this.provider = provider;
        this.keys = keys;
        this.values = values;
    }

    /** A table in which nothing is set. */
    public static ProviderTable of(String provider, List<ProviderKey> keys) {
        return new ProviderTable(provider, List.copyOf(keys), Map.of());
    }

    /** This table with every declared key that the settings have. */
    public ProviderTable with(ProviderSettings settings) {
        ProviderTable table = this;
        for (ProviderKey key : keys) {
            table = table.withValueOf(key, settings);
        }
        return table;
    }

    /** This table with one key set. An empty list leaves the key as it was. */
    public ProviderTable with(String name, Object value) {
        return withValueOf(key(name), ProviderSettings.of(provider, Map.of(name, value)));
    }

    /** This table with one more item in a key's list. */
    public ProviderTable adding(String name, String item) {
        List<String> items = new ArrayList<>(texts(name));
        items.add(item);
        return with(name, items);
    }

    public ProviderTable without(String name) {
        Map<String, Object> rest = new TreeMap<>(values);
        rest.remove(key(name).name());
        return new ProviderTable(provider, keys, rest);
    }

    /** Empty if the key is not set, as with the other readers. */
    public Optional<String> text(String name) {
        return value(name, ProviderKey.Type.TEXT).map(String.class::cast);
    }

    public Optional<Boolean> flag(String name) {
        return value(name, ProviderKey.Type.FLAG).map(Boolean.class::cast);
    }

    public Optional<Double> number(String name) {
        return value(name, ProviderKey.Type.NUMBER).map(Double.class::cast);
    }

    public Optional<Integer> integer(String name) {
        return value(name, ProviderKey.Type.INTEGER).map(Integer.class::cast);
    }

    public List<String> texts(String name) {
        List<?> items = (List<?>) value(name, ProviderKey.Type.LIST).orElse(List.of());
        return items.stream().map(String.class::cast).toList();
    }

    /** The keys that are set, in order of name. */
    public Map<String, Object> values() {
        return Collections.unmodifiableMap(values);
    }

    private ProviderTable withValueOf(ProviderKey key, ProviderSettings settings) {
        String name = key.name();
        Optional<?> value = switch (key.type()) {
            case TEXT -> settings.text(name);
            case FLAG -> settings.flag(name);
            case NUMBER -> settings.number(name);
            case INTEGER -> settings.integer(name);
            case LIST -> Optional.of(settings.texts(name)).filter(items -> !items.isEmpty());
        };
        if (value.isEmpty()) {
            return this;
        }
        key.check(value.get());
        Map<String, Object> more = new TreeMap<>(values);
        more.put(name, value.get());
        return new ProviderTable(provider, keys, more);
    }

    private Optional<Object> value(String name, ProviderKey.Type type) {
        if (key(name).type() != type) {
            throw new IllegalArgumentException("The " + provider + " key '" + name + "' is not of type " + type + ".");
        }
        return Optional.ofNullable(values.get(name));
    }

    private ProviderKey key(String name) {
        for (ProviderKey key : keys) {
            if (key.name().equals(name)) {
                return key;
            }
        }
        throw new IllegalArgumentException("The " + provider + " provider declares no key '" + name + "'.");
    }
}
