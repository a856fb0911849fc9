package dev.outpost.run;

import dev.outpost.document.JobDocument;
import dev.outpost.document.Limits;
import dev.outpost.document.Option;
import dev.outpost.event.Event;
import dev.outpost.io.Variables;
import java.util.Optional;
import java.util.function.Consumer;

/** How {@link Runs#land(String, LandOptions)} lands kept work. No option lets it overwrite a change of the user's. Immutable. */
@SuppressWarnings("exports")
public final class LandOptions {
    private final boolean noVerify;
    private final boolean force;
    private final JobDocument overrides;
    private final Consumer<Event> listener;
    private final Form form;

    /** Where the work goes, and as which commits. */
    private record Form(Optional<String> into, boolean squash, Optional<Boolean> sign) {}

    private LandOptions(boolean noVerify, boolean force, JobDocument overrides, Consumer<Event> listener, Form form) {
        this.noVerify = noVerify;
        this.force = force;
        this.overrides = overrides;
        this.listener = listener;
        this.form = form;
    }

    /** Lands only work that passes the run's check and every guard. */
    public static LandOptions defaults() {
        return new LandOptions(
                false, false, JobDocument.EMPTY, event -> {}, new Form(Optional.empty(), false, Optional.empty()));
    }

    /** Whether to commit first what the agent left uncommitted. */
    public LandOptions withAutoCommit(boolean autoCommit) {
        return withOverrides(overrides.with(Option.AUTO_COMMIT, autoCommit));
    }

    /** Whether to land the work without running its check. The run's notes then say so. */
    public LandOptions withNoVerify(boolean noVerify) {
        return new LandOptions(noVerify, force, overrides, listener, form);
    }

    /** Whether to land work that a guard has stopped. The run's notes then say so. */
    public LandOptions withForce(boolean force) {
        return new LandOptions(noVerify, force, overrides, listener, form);
    }

    /** A check in place of the run's own. The run's notes then say so. */
    public LandOptions withVerify(String script) {
        return withOverrides(overrides.with(Option.VERIFY, script));
    }

    /** Lands on this existing branch. Unless the work is squashed, the branch must hold the commit that the run started from. */
    public LandOptions withInto(String branch) {
        return with(new Form(Optional.of(Limits.gitName(branch)), form.squash(), form.sign()));
    }

    /** Whether the branch gets the work as one commit. */
    public LandOptions withSquash(boolean squash) {
        return with(new Form(form.into(), squash, form.sign()));
    }

    /** Whether the branch gets commits that are signed with the user's Git set-up. Default: as {@code commit.gpgSign} says. */
    public LandOptions withSign(boolean sign) {
        return with(new Form(form.into(), form.squash(), Optional.of(sign)));
    }

    private LandOptions with(Form form) {
        return new LandOptions(noVerify, force, overrides, listener, form);
    }

    /** A variable for the check's sandbox, such as a secret whose value is not stored. */
    public LandOptions withEnv(String name, String value) {
        Variables.check(name, value);
        return withOverrides(overrides.plus(Option.ENV, name + "=" + value));
    }

    /** Adds a listener for the landing's events, such as the check's output. */
    public LandOptions withListener(Consumer<Event> listener) {
        return new LandOptions(noVerify, force, overrides, this.listener.andThen(listener), form);
    }

    /** For Outpost's own use.
     * @hidden */
    public LandOptions withOverrides(JobDocument overrides) {
        return new LandOptions(noVerify, force, overrides, listener, form);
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

    public Optional<String> into() {
        return form.into();
    }

    public boolean squash() {
        return form.squash();
    }

    public Optional<Boolean> sign() {
        return form.sign();
    }

    public boolean force() {
        return force;
    }

    public Consumer<Event> listener() {
        return listener;
    }
}
