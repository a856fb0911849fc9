package dev.outpost.cli.settings;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings from one source: the flags, a file, or a file's section for one repository. */
public final class Layer {
    private final @Nullable Path file;
    private final Map<Key, List<String>> values = new EnumMap<>(Key.class);
    private final Map<String, Map<String, Object>> tables = new TreeMap<>();
    private final Map<String, Object> providerFlags = new TreeMap<>();

    private Layer(@Nullable Path file) {
        this.file = file;
    }

    /** An empty layer for the command line's flags. */
    public static Layer flags() {
        return new Layer(null);
    }

    /** Reads a TOML table. Keys and types are checked here, even those that a higher layer will hide. */
    static Layer of(Path file, Map<String, Object> table) {
        Layer layer = new Layer(file);
        table.forEach((name, value) -> layer.blame(name, () -> layer.add(name, value)));
        return layer;
    }

    public Layer set(Key key, @Nullable Object value) {
        return setAll(key, value == null ? List.of() : List.of(value.toString()));
    }

    public Layer setAll(Key key, List<String> items) {
        if (!items.isEmpty()) {
            values.put(key, List.copyOf(items));
        }
        return this;
    }

    /** Sets a key of whichever provider is chosen. Null and an empty list mean that the flag was not given. */
    public Layer setForProvider(String key, @Nullable Object value) {
        if (value != null && !value.equals(List.of())) {
            providerFlags.put(key, value);
        }
        return this;
    }

    boolean isFlags() {
        return file == null;
    }

    public boolean has(Key key) {
        return values.containsKey(key);
    }

    Map<Key, List<String>> values() {
        return values;
    }

    Map<String, Map<String, Object>> tables() {
        return tables;
    }

    Map<String, Object> table(String provider) {
        return tables.getOrDefault(provider, providerFlags);
    }

    List<Value> get(Key key) {
        return values.getOrDefault(key, List.of()).stream()
                .map(text -> new Value(this, key, text))
                .toList();
    }

    /** Relative paths start at the file that holds them, or at the working directory for a flag. */
    Path resolve(String path) {
        return file == null ? Path.of(path) : file.resolveSibling(path);
    }

    /** Does the work, and puts the file and the key, or the flag, in front of any failure. */
    <T> T blame(String key, Supplier<T> work) {
        try {
            return work.get();
        } catch (OutpostException e) {
            String place = file == null ? "--" + key : file + ", key '" + key + "'";
            throw new OutpostException(e.code(), place + ": " + e.message(), e.remedy(), e);
        }
    }

    private Layer add(String name, Object value) {
        Optional<Key> key = Key.named(name);
        if (key.isPresent()) {
            values.put(key.get(), key.get().strings(value));
        } else if (Catalog.isProvider(name)) {
            Map<String, Object> table = TomlFile.table(value);
            if (Catalog.providers().containsKey(name)) {
                Catalog.provider(name, table);
            }
            tables.put(name, table);
        } else {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "There is no such setting.",
                    "The keys are " + Stream.of(Key.values()).map(Key::word).collect(Collectors.joining(", "))
                            + ". A provider's settings, such as image, go in its table: ["
                            + String.join("], [", Catalog.providers().keySet()) + "].");
        }
        return this;
    }
}
