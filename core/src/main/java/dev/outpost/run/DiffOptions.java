package dev.outpost.run;

/** What {@link Runs#diff(String, DiffOptions, java.io.OutputStream)} writes. Immutable. */
public final class DiffOptions {
    /** How much of a chain of resumptions it covers. */
    public enum Scope {
        /** All that would reach the user's branch, with the work of the earlier runs that it continues. */
        WORK,
        /** Only what this run's own agent changed. */
        STEP,
        /** Also what earlier runs of the chain have landed, each piece as a patch of its own. */
        CHAIN
    }

    private final Scope scope;
    private final boolean stat;

    private DiffOptions(Scope scope, boolean stat) {
        this.scope = scope;
        this.stat = stat;
    }

    /** The patch of the run's {@link Scope#WORK}. */
    public static DiffOptions defaults() {
        return new DiffOptions(Scope.WORK, false);
    }

    public DiffOptions withScope(Scope scope) {
        return new DiffOptions(scope, stat);
    }

    /** Whether to write a line for each file, as {@code git diff --stat} does, in place of the patch. */
    public DiffOptions withStat(boolean stat) {
        return new DiffOptions(scope, stat);
    }

    public Scope scope() {
        return scope;
    }

    public boolean stat() {
        return stat;
    }
}
