package dev.outpost.provider;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** One provider's table of a settings file, with the command line's flags laid over it. Not thread-safe. */
public final class ProviderSettings {
    private final String provider;
    private final Map<String, Object> values;
    private final Set<String> known = new TreeSet<>();

    private ProviderSettings(String provider, Map<String, ?> values) {
        this.provider = provider;
        this.values = Map.copyOf(values);
    }

    /** The values are strings, booleans, numbers and lists of strings. */
    public static ProviderSettings of(String provider, Map<String, ?> values) {
        return new ProviderSettings(provider, values);
    }

    /** Empty if the key was not given. As with the other readers, a value of another type fails. */
    public Optional<String> text(String key) {
        return typed(key, String.class, "a string in quotes");
    }

    public Optional<Boolean> flag(String key) {
        return typed(key, Boolean.class, "true or false");
    }

    public Optional<Double> number(String key) {
        return typed(key, Number.class, "a number").map(Number::doubleValue);
    }

    public Optional<Integer> integer(String key) {
        return number(key).map(number -> {
            if (number != number.intValue()) {
                throw wrong(key, "a whole number");
            }
            return number.intValue();
        });
    }

    /** A list of strings. One string alone is a list of one. */
    public List<String> texts(String key) {
        known.add(key);
        Object value = values.getOrDefault(key, List.of());
        List<?> items = value instanceof List<?> list ? list : List.of(value);
        if (!items.stream().allMatch(String.class::isInstance)) {
            throw wrong(key, "a list of strings");
        }
        return items.stream().map(String.class::cast).toList();
    }

    /** Fails if both of two keys that exclude each other were given. */
    public void refuseBoth(String one, String other) {
        if (values.containsKey(one) && values.containsKey(other)) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "The " + provider + " settings '" + one + "' and '" + other + "' do not go together.",
                    "Remove one.");
        }
    }

    /** Fails if a key was given that the factory did not read. */
    public void refuseUnknownKeys() {
        for (String key : new TreeSet<>(values.keySet())) {
            if (!known.contains(key)) {
                throw new OutpostException(
                        ErrorCode.UNSUPPORTED,
                        "The " + provider + " provider has no setting '" + key + "'.",
                        known.isEmpty() ? "Remove it." : "Its settings are: " + String.join(", ", known) + ".");
            }
        }
    }

    private <T> Optional<T> typed(String key, Class<T> type, String expected) {
        known.add(key);
        Object value = values.get(key);
        if (value != null && !type.isInstance(value)) {
            throw wrong(key, expected);
        }
        return Optional.ofNullable(type.cast(value));
    }

    private OutpostException wrong(String key, String expected) {
        return new OutpostException(
                ErrorCode.INVALID_INPUT,
                "The " + provider + " setting '" + key + "' has the wrong type.",
                "Make it " + expected + ".");
    }
}
