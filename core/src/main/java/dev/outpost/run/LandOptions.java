package dev.outpost.run;

/** How {@link Runs#land(String, LandOptions)} lands kept work. No option lets it overwrite a change of the user's. Immutable. */
public final class LandOptions {
    private final boolean autoCommit;
    private final boolean noVerify;
    private final boolean force;

    private LandOptions(boolean autoCommit, boolean noVerify, boolean force) {
        this.autoCommit = autoCommit;
        this.noVerify = noVerify;
        this.force = force;
    }

    /** Lands only work that has passed the run's check and every guard. */
    public static LandOptions defaults() {
        return new LandOptions(false, false, false);
    }

    /** Whether to commit first what the agent left uncommitted. */
    public LandOptions withAutoCommit(boolean autoCommit) {
        return new LandOptions(autoCommit, noVerify, force);
    }

    /** Whether to land work, or a merge, that has not passed the run's check. The run's notes then say so. */
    public LandOptions withNoVerify(boolean noVerify) {
        return new LandOptions(autoCommit, noVerify, force);
    }

    /** Whether to land work that holds a secret or changes a protected file. The run's notes then say so. */
    public LandOptions withForce(boolean force) {
        return new LandOptions(autoCommit, noVerify, force);
    }

    public boolean autoCommit() {
        return autoCommit;
    }

    public boolean noVerify() {
        return noVerify;
    }

    public boolean force() {
        return force;
    }
}
