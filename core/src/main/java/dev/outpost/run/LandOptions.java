package dev.outpost.run;

import dev.outpost.document.JobDocument;
import dev.outpost.document.Option;
import dev.outpost.event.Event;
import dev.outpost.io.Variables;
import java.util.function.Consumer;

/** How {@link Runs#land(String, LandOptions)} lands kept work. No option lets it overwrite a change of the user's. Immutable. */
@SuppressWarnings("exports")
public final class LandOptions {
    private final boolean noVerify;
    private final boolean force;
    private final JobDocument overrides;
    private final Consumer<Event> listener;

    private LandOptions(boolean noVerify, boolean force, JobDocument overrides, Consumer<Event> listener) {
        this.noVerify = noVerify;
        this.force = force;
        this.overrides = overrides;
        this.listener = listener;
    }

    /** Lands only work that passes the run's check and every guard. */
    public static LandOptions defaults() {
        return new LandOptions(false, false, JobDocument.EMPTY, event -> {});
    }

    /** Whether to commit first what the agent left uncommitted. */
    public LandOptions withAutoCommit(boolean autoCommit) {
        return withOverrides(overrides.with(Option.AUTO_COMMIT, autoCommit));
    }

    /** Whether to land the work without running its check. The run's notes then say so. */
    public LandOptions withNoVerify(boolean noVerify) {
        return new LandOptions(noVerify, force, overrides, listener);
    }

    /** Whether to land work that holds a secret or changes a protected file. The run's notes then say so. */
    public LandOptions withForce(boolean force) {
        return new LandOptions(noVerify, force, overrides, listener);
    }

    /** A check in place of the run's own. The run's notes then say so. */
    public LandOptions withVerify(String script) {
        return withOverrides(overrides.with(Option.VERIFY, script));
    }

    /** A variable for the check's sandbox, such as a secret whose value is not stored. */
    public LandOptions withEnv(String name, String value) {
        Variables.check(name, value);
        return withOverrides(overrides.plus(Option.ENV, name + "=" + value));
    }

    /** Adds a listener for the landing's events, such as the check's output. */
    public LandOptions withListener(Consumer<Event> listener) {
        return new LandOptions(noVerify, force, overrides, this.listener.andThen(listener));
    }

    /** For Outpost's own use.
     * @hidden */
    public LandOptions withOverrides(JobDocument overrides) {
        return new LandOptions(noVerify, force, overrides, listener);
    }

    /** For Outpost's own use.
     * @hidden */
    public JobDocument overrides() {
        return overrides;
    }

    public boolean autoCommit() {
        return overrides.flag(Option.AUTO_COMMIT);
    }

    public boolean noVerify() {
        return noVerify;
    }

    public boolean force() {
        return force;
    }

    public Consumer<Event> listener() {
        return listener;
    }
}
