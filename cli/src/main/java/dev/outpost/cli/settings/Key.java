package dev.outpost.cli.settings;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The settings that are not a provider's own. Each has the name of its flag. */
public enum Key {
    AGENT(Type.TEXT),
    MODEL(Type.TEXT),
    BASE_URL(Type.TEXT),
    AUTH(Type.TEXT),
    SANDBOX(Type.TEXT),
    BRANCH_MODE(Type.TEXT),
    IN_PLACE(Type.FLAG),
    ENV(Type.LIST),
    ENV_FILE(Type.LIST),
    SETUP(Type.LIST),
    CACHE(Type.LIST),
    VERIFY(Type.TEXT),
    RETRIES(Type.NUMBER),
    COPY(Type.LIST),
    EGRESS(Type.TEXT),
    ALLOW(Type.LIST),
    BROKER_KEY(Type.FLAG),
    FILE(Type.LIST),
    DEPTH(Type.NUMBER),
    INCLUDE_UNCOMMITTED(Type.FLAG),
    BOOTSTRAP(Type.FLAG),
    AUTO_COMMIT(Type.FLAG),
    TIMEOUT(Type.TEXT),
    IDLE_TIMEOUT(Type.TEXT);

    private enum Type {
        TEXT,
        FLAG,
        NUMBER,
        LIST
    }

    private final Type type;

    Key(Type type) {
        this.type = type;
    }

    static Optional<Key> named(String name) {
        return Stream.of(values()).filter(key -> key.word().equals(name)).findFirst();
    }

    /** The key as files spell it. */
    String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** A file's value as a list of strings, the one form in which layers keep values. */
    List<String> strings(Object value) {
        List<?> items = type == Type.LIST && value instanceof List<?> list ? list : List.of(value);
        Class<?> expected = switch (type) {
            case FLAG -> Boolean.class;
            case NUMBER -> Integer.class;
            case TEXT, LIST -> String.class;
        };
        if (!items.stream().allMatch(expected::isInstance)) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "The value has the wrong type.",
                    switch (type) {
                        case TEXT ->
                            word().endsWith("timeout") ? "Write it like \"30m\"." : "Make it a string in quotes.";
                        case FLAG -> "Make it true or false, without quotes.";
                        case NUMBER -> "Make it a whole number, without quotes.";
                        case LIST -> "Make it a list of strings, like [\"a\", \"b\"].";
                    });
        }
        return items.stream().map(Object::toString).toList();
    }
}
