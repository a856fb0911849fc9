package dev.outpost.document;

import dev.outpost.result.OutpostException;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What {@link Option} says of one option. Unless it says otherwise, only a flag, a job document or Java can set it. */
public final class Declaration {
    final ValueType type;
    final String label;
    final String help;
    final Object example;
    boolean common;
    boolean ofTask;
    boolean list;
    boolean addsUp;
    boolean inSettings;
    boolean rule;
    boolean onlyLowered;
    boolean forCallers;
    String group = "";
    List<String> choices = List.of();
    int least;
    int most = Limits.LARGEST_COUNT;

    @Nullable
    Object fallback;

    @Nullable
    Predicate<Value> inCheckout;

    String checkoutRule = "no";

    @Nullable
    Condition condition;

    private BiFunction<String, Source, Object> reader = (text, source) -> text;

    /** When a value applies. Otherwise one that was given for this run is an error, and any other is left out. */
    public record Condition(BiPredicate<Value, JobDocument> holds, String message, String remedy) {}

    private Declaration(ValueType type, String label, Object example, String help) {
        this.type = type;
        this.label = label;
        this.example = example;
        this.help = help;
    }

    static Declaration of(ValueType type, String label, Object example, String help) {
        return new Declaration(type, label, example, help);
    }

    static Declaration text(String label, String example, String help) {
        return of(ValueType.TEXT, label, example, help);
    }

    static Declaration script(String example, String help) {
        return text("SH", example, help).checkedBy(Limits::script);
    }

    static Declaration path(String label, String example, String help) {
        return text(label, example, help).readBy((text, source) -> source.path(text));
    }

    /** The first choice is the example. */
    static Declaration choice(String label, String help, String... choices) {
        Declaration declaration = text(label, choices[0], help);
        declaration.choices = List.of(choices);
        return declaration.checkedBy(text -> {
            if (!declaration.choices.contains(text)) {
                throw Limits.invalid(
                        "'" + text + "' is not a choice.", "Use one of: " + String.join(", ", choices) + ".");
            }
        });
    }

    static Declaration flag(boolean fallback, String help) {
        return of(ValueType.FLAG, "", !fallback, help).orElse(fallback);
    }

    static Declaration count(int fallback, int least, int most, String help) {
        Declaration declaration = of(ValueType.COUNT, "N", fallback + 1, help).orElse(fallback);
        declaration.least = least;
        declaration.most = most;
        return declaration;
    }

    /** A count that has no default. */
    static Declaration bound(String label, int example, String help) {
        Declaration declaration = of(ValueType.COUNT, label, example, help);
        declaration.least = 1;
        declaration.most = Integer.MAX_VALUE;
        return declaration;
    }

    static Declaration time(String fallback, String help) {
        return of(ValueType.TIME, "TIME", "1h30m", help).orElse(fallback);
    }

    Declaration orElse(Object fallback) {
        this.fallback = fallback;
        return this;
    }

    Declaration checkedBy(Consumer<String> check) {
        return readBy((text, source) -> {
            check.accept(text);
            return text;
        });
    }

    Declaration readBy(BiFunction<String, Source, Object> reader) {
        this.reader = reader;
        return this;
    }

    /** Help lists it first. */
    Declaration common() {
        common = true;
        return this;
    }

    /** It belongs to the task, so each turn in an open sandbox has its own. */
    Declaration ofTask() {
        ofTask = true;
        return this;
    }

    /** It is a list, which the strongest source gives whole. */
    Declaration list() {
        list = true;
        return this;
    }

    /** It is a list, to which each source adds. */
    Declaration addsUp() {
        addsUp = true;
        return list();
    }

    /** The strongest source that sets any option of this group gives all of them. */
    Declaration group(String name) {
        group = name;
        return this;
    }

    /** It limits the agent or its work. It lasts as long as that work, and the record says when the user overrides it. */
    Declaration rule() {
        rule = true;
        return this;
    }

    Declaration inSettings() {
        inSettings = true;
        return this;
    }

    /** A file that an agent can edit may set it, since no value gives the next agent more of the host. */
    Declaration inCheckout() {
        return inCheckout("yes", value -> true);
    }

    Declaration inCheckout(String rule, Predicate<Value> harmless) {
        checkoutRule = rule;
        inCheckout = harmless;
        return this;
    }

    /** The same for a limit, where that file's value counts only if it is below the user's. */
    Declaration inCheckoutToLower() {
        onlyLowered = true;
        return inCheckout("only to lower yours", value -> true);
    }

    /** A remote caller may set it, as it may all that a file in a checkout may. */
    Declaration forCallers() {
        forCallers = true;
        return this;
    }

    /** The same for a limit, which that caller may only lower. */
    Declaration forCallersToLower() {
        onlyLowered = true;
        return forCallers();
    }

    Declaration onlyIf(BiPredicate<Value, JobDocument> holds, String message, String remedy) {
        condition = new Condition(holds, message, remedy);
        return this;
    }

    /** Checks a value as a source gave it, and returns its items as a document keeps them. */
    List<Value> read(Object given, Source source) {
        List<?> items = list && given instanceof List<?> several ? several : List.of(given);
        return items.stream()
                .map(item -> Optional.ofNullable(item).flatMap(type::accept).orElseThrow(this::wrongType))
                .map(item -> item instanceof Integer count
                        ? (Object) Limits.counted(count, least, most)
                        : item instanceof String text ? reader.apply(text, source) : item)
                .map(content -> new Value(content, source, null))
                .toList();
    }

    OutpostException wrongType() {
        return Limits.invalid(
                "The value has the wrong type.",
                "Make it " + (list ? "a list of strings, like [\"a\", \"b\"]" : type.expected) + ".");
    }
}
