package dev.outpost.run;

import dev.outpost.document.JobDocument;
import dev.outpost.document.Limits;
import dev.outpost.document.Option;
import dev.outpost.event.Event;
import java.util.Optional;
import java.util.function.Consumer;

/** How {@link Runs#push(String, PushOptions)} pushes kept work. No option lets it overwrite another's commits. Immutable. */
@SuppressWarnings("exports")
public final class PushOptions {
    private final LandOptions gates;
    private final Optional<String> branch;

    private PushOptions(LandOptions gates, Optional<String> branch) {
        this.gates = gates;
        this.branch = branch;
    }

    /** Pushes only work that passes the run's check and every guard. It goes where it went before, or where its job says. */
    public static PushOptions defaults() {
        return new PushOptions(LandOptions.defaults(), Optional.empty());
    }

    /** Default: the remote that Git would push to. */
    public PushOptions withRemote(String remote) {
        return with(gates.overrides().with(Option.PUSH, remote));
    }

    /** The branch on the remote. Default: the name of the run's own. */
    public PushOptions withBranch(String branch) {
        return new PushOptions(gates, Optional.of(Limits.gitName(branch)));
    }

    /** Whether to open or update the work's pull request. Default: if that was ever asked for. */
    public PushOptions withPullRequest(boolean pullRequest) {
        return with(gates.overrides().with(Option.PR, pullRequest));
    }

    /** The branch that a new pull request is for. */
    public PushOptions withPullRequestBase(String branch) {
        return with(gates.overrides().with(Option.PR_BASE, branch));
    }

    /** As {@link dev.outpost.job.SandboxSetters#forge}. */
    public PushOptions withForge(String kindAndUrl) {
        return with(gates.overrides().plus(Option.FORGE, kindAndUrl));
    }

    /** Whether to push the work without running its check. The run's notes then say so. */
    public PushOptions withNoVerify(boolean noVerify) {
        return new PushOptions(gates.withNoVerify(noVerify), branch);
    }

    /** Whether to push work that a guard has stopped. The run's notes then say so. */
    public PushOptions withForce(boolean force) {
        return new PushOptions(gates.withForce(force), branch);
    }

    /** A check in place of the run's own. The run's notes then say so. */
    public PushOptions withVerify(String script) {
        return new PushOptions(gates.withVerify(script), branch);
    }

    /** A variable for the check's sandbox, such as a secret whose value is not stored. */
    public PushOptions withEnv(String name, String value) {
        return new PushOptions(gates.withEnv(name, value), branch);
    }

    /** Adds a listener for the push's events, such as the check's output. */
    public PushOptions withListener(Consumer<Event> listener) {
        return new PushOptions(gates.withListener(listener), branch);
    }

    /** For Outpost's own use. @hidden */
    public PushOptions with(JobDocument overrides) {
        return new PushOptions(gates.withOverrides(overrides), branch);
    }

    /** For Outpost's own use. @hidden */
    public LandOptions gates() {
        return gates;
    }

    public Optional<String> branch() {
        return branch;
    }
}
