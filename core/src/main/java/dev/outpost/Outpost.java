package dev.outpost;

import dev.outpost.cache.RecordedCaches;
import dev.outpost.catalog.Providers;
import dev.outpost.detach.Detaching;
import dev.outpost.detach.Restart;
import dev.outpost.document.Limits;
import dev.outpost.group.CandidateLanding;
import dev.outpost.group.GroupJob;
import dev.outpost.group.NamedRuns;
import dev.outpost.group.RecordedGroups;
import dev.outpost.io.HostFailures;
import dev.outpost.job.Attachment;
import dev.outpost.job.GroupOptions;
import dev.outpost.job.Job;
import dev.outpost.job.SandboxOptions;
import dev.outpost.job.Speculation;
import dev.outpost.lifecycle.Dispatch;
import dev.outpost.lifecycle.LiveWork;
import dev.outpost.project.ProjectDiagnosis;
import dev.outpost.provider.Diagnosis;
import dev.outpost.provider.Host;
import dev.outpost.recorded.NamedRepositories;
import dev.outpost.recorded.RecordedRuns;
import dev.outpost.resource.AgentDiagnosis;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.GroupResult;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.Caches;
import dev.outpost.run.CallerAccess;
import dev.outpost.run.Groups;
import dev.outpost.run.RecoveryReport;
import dev.outpost.run.Run;
import dev.outpost.run.Runs;
import dev.outpost.run.Sandbox;
import dev.outpost.settings.JobResolver;
import dev.outpost.settings.MaxRunning;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Dispatches jobs. Holds the state directory and the environment; thread-safe. It needs no closing, and a service calls {@link #shutDown} when it stops. */
public final class Outpost {
    private final Host host;

    private final Dispatch dispatch;

    private Outpost(Host host) {
        this.host = host;
        dispatch = new Dispatch(host, new BuiltInFeatures(), new LiveWork());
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

    /** A new Outpost whose runs queue while this many are at work in any process, whatever {@code max-running} in the settings says. */
    public Outpost withMaxRunning(int runs) {
        Map<String, String> environment = new HashMap<>(host.environment());
        environment.put(MaxRunning.VARIABLE, Integer.toString(Limits.counted(runs, 1)));
        return new Outpost(Host.of(environment, host.stateDirectory()));
    }

    /** The environment and the state directory, as providers see them. */
    public Host host() {
        return host;
    }

    /**
     * The job over the user's {@code config.toml} and the repository's {@code outpost.toml}, as the command line would run it.
     * What the job sets itself counts as flags do. Of those files, every other method reads only {@code max-running}.
     *
     * @throws OutpostException naming the file and the key, if a setting is wrong or is not allowed there
     */
    public Job withSettings(Job job) {
        return HostFailures.guard(() -> job.toBuilder()
                .change(own -> new JobResolver(host).withSettings(List.of(own), Path.of("")))
                .build());
    }

    /** Runs the job to its end. Interrupting the thread cancels it.
     *
     * @throws OutpostException unless the run succeeded, or is held for review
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
        return HostFailures.guard(() -> NamedRuns.start(dispatch, job, () -> {}));
    }

    /**
     * Checks the job and its provider, and hands it to a process that outlives this one. Unless the job says otherwise, its branch mode
     * is {@code integrate} and it waits at a limit. Its listener hears the run while someone waits for it. After a restart, {@link
     * Runs#join} gives the same handle.
     *
     * @throws OutpostException when the job is refused, as one is whose agent or provider is a Java object that cannot be made again
     */
    public Run detach(Job job) {
        return HostFailures.guard(() -> new Detaching(dispatch).start(job));
    }

    /** The same for a batch, which is returned as it stands. Under the name of one that is at work, it adds the tasks to that. */
    public GroupResult detach(GroupOptions batch) {
        return HostFailures.guard(() -> new Detaching(dispatch).start(new GroupJob(batch, null)));
    }

    /** The same for a speculation. */
    public GroupResult detach(Speculation speculation) {
        return HostFailures.guard(() -> new Detaching(dispatch).start(new GroupJob(speculation.group(), speculation)));
    }

    /**
     * Lets the candidates try, and returns once one has won and all sandboxes are gone. Interrupting the thread cancels them.
     *
     * @throws OutpostException with {@link OutpostException#group}, unless there is a winner and it landed if that was asked for
     */
    public GroupResult speculate(Speculation speculation) {
        return HostFailures.guard(() -> new GroupJob(speculation.group(), speculation).run(dispatch));
    }

    /**
     * Dispatches every task, and lands them one at a time. One that fails does not stop the others. Interrupting the thread cancels them.
     *
     * @throws OutpostException with {@link OutpostException#group}, unless all {@linkplain dev.outpost.result.Verdict#PASSED passed}
     */
    public GroupResult batch(GroupOptions tasks) {
        return HostFailures.guard(() -> new GroupJob(tasks, null).run(dispatch));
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

    /**
     * Checks that the host and the sandbox have the tools which the job's services and commands need. It builds the job's devcontainer,
     * and starts a short-lived sandbox if there is a tool to look for.
     */
    public List<Diagnosis> diagnoseProject(Job job) {
        return HostFailures.guard(() -> ProjectDiagnosis.of(host, dispatch.complete(job)));
    }

    /** The recorded runs: listing, reviewing, landing, pushing, discarding, recovering and pruning. */
    public Runs runs() {
        return new RecordedRuns(dispatch, new CandidateLanding(dispatch));
    }

    /**
     * The limits for another program that hands over jobs, as through a server.
     *
     * @param repositories a directory of each checkout in which it may work
     * @param defaults what the user chooses for its jobs, over their settings
     */
    public CallerAccess callerAccess(List<Path> repositories, Job defaults) {
        return HostFailures.guard(() -> new NamedRepositories(host, runs(), repositories, defaults));
    }

    /** The batches and speculations, by their names. */
    public Groups groups() {
        return new RecordedGroups(dispatch, Path.of(""));
    }

    /**
     * Recovers every run whose owner died.
     *
     * @param resume whether to carry on, detached, with every run, batch and speculation that was interrupted by a crash or a shutdown
     */
    public RecoveryReport recoverAll(boolean resume) {
        return HostFailures.guard(() -> Restart.of(dispatch, resume));
    }

    /**
     * Ends every run, group and open sandbox that this object has started in this process, and returns when their work is saved and
     * their sandboxes are gone. It starts none after that. Detached runs go on, and {@link #recoverAll} can resume the others. An
     * interrupt gives up the wait.
     */
    public void shutDown() {
        dispatch.live().shutDown();
    }

    /** The dependency caches: listing and clearing. */
    public Caches caches() {
        return new RecordedCaches(host, Providers::recorded);
    }
}
