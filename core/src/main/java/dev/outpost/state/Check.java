package dev.outpost.state;

import org.jspecify.annotations.Nullable;

/**
 * The check that a run's work must pass.
 *
 * @param script absent if it holds a secret, or was not recorded
 * @param onWork when it last passed on the work as the agent left it
 * @param onMerge when it last passed on the merge of the work with a branch that had moved
 */
public record Check(
        Demand demand,
        @Nullable String script,
        @Nullable Pass onWork,
        @Nullable Pass onMerge,
        @Nullable Double score) {
    public static final Check NONE = new Check(Demand.NONE, null, null, null, null);

    public enum Demand {
        NONE,
        REQUIRED,
        /** A run of format 1 that ended before a check would have run, or one whose record was damaged. */
        UNKNOWN
    }

    /**
     * What the check passed on.
     *
     * @param files the commit with the uncommitted files, if there were any
     * @param branchAt the commit of the user's branch that the work was merged with
     */
    public record Pass(
            String tip, @Nullable String files, @Nullable String branchAt, String at) {}

    public boolean isRequired() {
        return demand == Demand.REQUIRED;
    }

    public Check notPassed() {
        return new Check(demand, script, null, null, null);
    }

    /** What has passed counts only for the same script. */
    public Check required(@Nullable String script) {
        return script != null && script.equals(this.script)
                ? this
                : new Check(Demand.REQUIRED, script, null, null, null);
    }
}
