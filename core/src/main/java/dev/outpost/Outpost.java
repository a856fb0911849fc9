package dev.outpost;

import dev.outpost.cache.RecordedCaches;
import dev.outpost.catalog.Providers;
import dev.outpost.group.BatchRun;
import dev.outpost.group.SpeculationRun;
import dev.outpost.io.HostFailures;
import dev.outpost.job.Attachment;
import dev.outpost.job.GroupOptions;
import dev.outpost.job.Job;
import dev.outpost.job.SandboxOptions;
import dev.outpost.job.Speculation;
import dev.outpost.lifecycle.Dispatch;
import dev.outpost.provider.Diagnosis;
import dev.outpost.provider.Host;
import dev.outpost.recorded.RecordedRuns;
import dev.outpost.resource.AgentDiagnosis;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.GroupResult;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.Caches;
import dev.outpost.run.Run;
import dev.outpost.run.Runs;
import dev.outpost.run.Sandbox;
import dev.outpost.settings.JobResolver;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Dispatches jobs. Holds the state directory and the environment; thread-safe, and needs no closing. */
public final class Outpost {
    private final Host host;

    private final Dispatch dispatch;

    private Outpost(Host host) {
        this.host = host;
        dispatch = new Dispatch(host, new BuiltInFeatures());
    }

    /** An Outpost on this process's environment. */
    public static Outpost create() {
        return create(System.getenv());
    }

    /**
     * An Outpost on the given environment, in which it finds {@code PATH}, {@code HOME} and credentials. Its state goes
     * to {@code OUTPOST_HOME}, by default {@code outpost} in the user's state directory.
     */
    public static Outpost create(Map<String, String> environment) {
        Host bare = Host.of(environment, Path.of(""));
        Path state = bare.variable("OUTPOST_HOME")
                .map(Path::of)
                .or(() -> bare.variable("XDG_STATE_HOME").map(directory -> Path.of(directory, "outpost")))
                .or(() -> bare.variable("HOME").map(home -> Path.of(home, ".local", "state", "outpost")))
                .orElseThrow(() -> new OutpostException(
                        ErrorCode.INVALID_INPUT,
                        "Neither HOME nor OUTPOST_HOME is set, so there is nowhere to keep run records.",
                        "Set one of them."));
        return new Outpost(Host.of(environment, state));
    }

    /** The environment and the state directory, as providers see them. */
    public Host host() {
        return host;
    }

    /**
     * The job over the user's {@code config.toml} and the repository's {@code outpost.toml}, as the command line would run it.
     * What the job sets itself counts as flags do. No other method reads those files.
     *
     * @throws OutpostException naming the file and the key, if a setting is wrong or is not allowed there
     */
    public Job withSettings(Job job) {
        return HostFailures.guard(() -> job.toBuilder()
                .change(own -> new JobResolver(host).withSettings(List.of(own), Path.of("")))
                .build());
    }

    /**
     * Runs the job to its end. Interrupting the thread cancels it.
     *
     * @throws OutpostException unless the run succeeded
     */
    public Result dispatch(Job job) {
        return start(job).await();
    }

    /**
     * Checks the job, records a run, and lets it work in the background.
     *
     * @throws OutpostException when the job is refused, in which case nothing was allocated or recorded
     */
    public Run start(Job job) {
        return HostFailures.guard(() -> dispatch.start(job));
    }

    /**
     * Lets the candidates try, and returns once one has won and all sandboxes are gone. Interrupting the thread cancels them.
     *
     * @throws OutpostException with {@link OutpostException#group}, unless there is a winner and it landed if that was asked for
     */
    public GroupResult speculate(Speculation speculation) {
        return HostFailures.guard(() -> SpeculationRun.run(dispatch, speculation));
    }

    /**
     * Dispatches every task, and lands them one at a time. One that fails does not stop the others. Interrupting the thread cancels them.
     *
     * @throws OutpostException with {@link OutpostException#group}, unless all {@linkplain dev.outpost.result.Verdict#PASSED passed}
     */
    public GroupResult batch(GroupOptions tasks) {
        return HostFailures.guard(() -> BatchRun.run(dispatch, tasks));
    }

    /**
     * Starts a sandbox and runs its setup. The caller closes it. Interrupting the thread gives up.
     *
     * @throws OutpostException if it could not be opened, in which case nothing is left allocated
     */
    public Sandbox open(SandboxOptions options) {
        return HostFailures.guard(() -> dispatch.open(options));
    }

    /**
     * Hands this process's terminal to an agent's own interface or a shell, in a new sandbox. If that exits with status 0,
     * its commits land as after {@link #dispatch}; otherwise they are kept. Interrupting the thread cancels the run. The
     * listener should print nothing from the agent's phase until the next one.
     *
     * @throws OutpostException unless the run succeeded, with any other {@linkplain OutpostException#attachedStatus status}
     */
    public Result attach(SandboxOptions options, Attachment attachment) {
        return HostFailures.guard(() -> dispatch.attach(options, attachment));
    }

    /**
     * Checks the job's credential, its egress rule and what its image needs for them, and says who pays and whether the
     * credential enters the sandbox. It records no run and contacts no model.
     *
     * @throws OutpostException with which a run of the job would be refused
     */
    public Diagnosis diagnose(Job job) {
        return HostFailures.guard(() -> AgentDiagnosis.of(host, dispatch.complete(job)));
    }

    /** The recorded runs: listing, landing later, recovering and pruning. */
    public Runs runs() {
        return new RecordedRuns(dispatch);
    }

    /** The dependency caches: listing and clearing. */
    public Caches caches() {
        return new RecordedCaches(host, Providers::recorded);
    }
}
