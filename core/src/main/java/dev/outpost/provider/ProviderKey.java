package dev.outpost.provider;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Declares one key of a provider's table. Outpost makes the key's flags, its checks in settings files and its entry in the
 * reference from this. Immutable, and equal by value.
 */
public final class ProviderKey {
    /** The type of a key's value. */
    public enum Type {
        /** A {@code String}. */
        TEXT,
        /** A {@code Boolean}. */
        FLAG,
        /** A {@code Double}. */
        NUMBER,
        /** An {@code Integer}. */
        INTEGER,
        /** A {@code List<String>}. */
        LIST
    }

    /** What a repository's {@code outpost.toml} may set. An agent can edit that file. */
    public enum InRepository {
        NEVER,
        ANY_VALUE,
        /** The key is a limit, which the file may lower but not raise. */
        ONLY_LOWER,
        /** The file may turn the key on but not off. */
        ONLY_TRUE
    }

    /** A pattern for text and a range for numbers, with the words that refuse any other value. */
    private record Rule(String pattern, double least, double most, String expected, String remedy) {
        boolean accepts(Object value) {
            return value instanceof Number number
                    ? number.doubleValue() >= least && number.doubleValue() <= most
                    : value.toString().matches(pattern);
        }
    }

    private static final String ANY_TEXT = "(?s).*";
    private static final double ANY_SIZE = Double.MAX_VALUE;
    private static final Rule NO_RULE = new Rule(ANY_TEXT, -ANY_SIZE, ANY_SIZE, "a finite number", "Give a number.");

    private final String name;
    private final Type type;
    private final String label;
    private final String help;
    private final Object example;
    private final List<String> flags;
    private final InRepository inRepository;
    private final Rule rule;

    private ProviderKey(String name, Type type, String label, String help, Object example) {
        this.name = name;
        this.type = type;
        this.label = label;
        this.help = help;
        this.example = example;
        flags = List.of();
        inRepository = InRepository.NEVER;
        rule = NO_RULE;
    }

    private ProviderKey(ProviderKey base, List<String> flags, InRepository inRepository, Rule rule) {
        name = base.name;
        type = base.type;
        label = base.label;
        help = base.help;
        example = base.example;
        this.flags = flags;
        this.inRepository = inRepository;
        this.rule = rule;
    }

    public static ProviderKey text(String name, String label, String help, String example) {
        return new ProviderKey(name, Type.TEXT, label, help, example);
    }

    /** A key that is true or false. Its label is empty. */
    public static ProviderKey flag(String name, String help, boolean example) {
        return new ProviderKey(name, Type.FLAG, "", help, example);
    }

    public static ProviderKey number(String name, String label, String help, double example) {
        return new ProviderKey(name, Type.NUMBER, label, help, example);
    }

    public static ProviderKey integer(String name, String label, String help, int example) {
        return new ProviderKey(name, Type.INTEGER, label, help, example);
    }

    /** A list of strings. The label and the example describe one item. */
    public static ProviderKey list(String name, String label, String help, String example) {
        return new ProviderKey(name, Type.LIST, label, help, List.of(example));
    }

    /** The same key, set by these flags of the command line. Providers may share a flag, such as {@code --image}. */
    public ProviderKey withFlags(String... flags) {
        return new ProviderKey(this, List.of(flags), inRepository, rule);
    }

    /** The same key, which a repository's file may set. Allow only what gives an agent no more of the host. */
    public ProviderKey allowInRepository(InRepository allowed) {
        return new ProviderKey(this, flags, allowed, rule);
    }

    /**
     * The same key, whose text, or each item of whose list, must match a regular expression. {@link ProviderTable} refuses
     * any other with "'VALUE' is not EXPECTED." and the remedy.
     */
    public ProviderKey matching(String pattern, String expected, String remedy) {
        return new ProviderKey(this, flags, inRepository, new Rule(pattern, -ANY_SIZE, ANY_SIZE, expected, remedy));
    }

    /** The same key, whose number must be in a range that includes both ends. Any other is refused as by {@link #matching}. */
    public ProviderKey between(double least, double most, String expected, String remedy) {
        return new ProviderKey(this, flags, inRepository, new Rule(ANY_TEXT, least, most, expected, remedy));
    }

    /** The key's name in the provider's table, such as {@code pids-limit}. */
    public String name() {
        return name;
    }

    public Type type() {
        return type;
    }

    /** What stands for the value in help, such as {@code IMAGE}. */
    public String label() {
        return label;
    }

    /** One plain sentence, followed by the default if there is one. */
    public String help() {
        return help;
    }

    /** Such as {@code --mount} and {@code --mounts}. Empty for a key that has no flag. */
    public List<String> flags() {
        return flags;
    }

    /** {@link InRepository#NEVER} unless {@link #allowInRepository} said otherwise. */
    public InRepository inRepository() {
        return inRepository;
    }

    /** A valid value other than the default, of the class that {@link #type} names. */
    public Object example() {
        return example;
    }

    /** Refuses a value of the right type that breaks the key's rule. */
    void check(Object value) {
        for (Object item : value instanceof List<?> items ? items : List.of(value)) {
            if (!rule.accepts(item)) {
                throw new OutpostException(
                        ErrorCode.INVALID_INPUT, "'" + item + "' is not " + rule.expected + ".", rule.remedy);
            }
        }
    }

    private List<Object> fields() {
        return List.of(name, type, label, help, example, flags, inRepository, rule);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof ProviderKey that && fields().equals(that.fields()));
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return name;
    }
}
