package dev.outpost.job;

import dev.outpost.document.JobDocument;
import dev.outpost.document.Option;
import dev.outpost.provider.Destination;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.List;
import java.util.Locale;

/** What a sandbox may reach. The rule binds setup steps and bootstrap as well as the agent, but for {@link SandboxSetters#setupAllow}. Immutable. */
public final class Egress {
    /** Which of the factory methods made a rule. */
    public enum Kind {
        OPEN,
        DENY_ALL,
        MODEL_ONLY,
        ALLOW_LIST
    }

    private final Kind kind;
    private final List<String> rules;
    private final List<Destination> listed;

    private Egress(Kind kind, List<String> rules) {
        this.kind = kind;
        this.rules = rules;
        listed = rules.stream().map(Destination::parse).distinct().toList();
    }

    /** Whatever the provider's network reaches. */
    public static Egress open() {
        return new Egress(Kind.OPEN, List.of());
    }

    /** No network at all, so not even the model. */
    public static Egress denyAll() {
        return new Egress(Kind.DENY_ALL, List.of());
    }

    /** The agent's model endpoint. */
    public static Egress modelOnly() {
        return new Egress(Kind.MODEL_ONLY, List.of());
    }

    /** The model endpoint and these, each as {@link Destination#parse} reads it. */
    public static Egress allow(String... rules) {
        return new Egress(Kind.ALLOW_LIST, List.of(rules));
    }

    static Egress in(JobDocument document) {
        List<String> allowed = document.texts(Option.ALLOW);
        return document.readOne(Option.EGRESS, rule -> {
                    if (!allowed.isEmpty() && !rule.equals("model-only")) {
                        throw new OutpostException(
                                ErrorCode.INVALID_INPUT,
                                "'" + rule + "' does not go with a list to allow.",
                                "Give one or the other.");
                    }
                    return new Egress(Kind.valueOf(rule.toUpperCase(Locale.ROOT).replace('-', '_')), List.of());
                })
                .filter(rule -> allowed.isEmpty())
                .orElseGet(() -> allowed.isEmpty() ? open() : new Egress(Kind.ALLOW_LIST, allowed));
    }

    JobDocument writeTo(JobDocument document) {
        JobDocument cleared = document.without(Option.EGRESS::goesWith);
        return rules.isEmpty()
                ? cleared.with(
                        Option.EGRESS, kind == Kind.OPEN ? "open" : kind == Kind.DENY_ALL ? "deny-all" : "model-only")
                : cleared.with(Option.ALLOW, rules);
    }

    public Kind kind() {
        return kind;
    }

    /** The destinations given to {@link #allow}, without the model endpoint. */
    public List<Destination> listed() {
        return listed;
    }
}
