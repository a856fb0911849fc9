package dev.outpost.lifecycle;

import dev.outpost.document.JobDocument;
import dev.outpost.document.Option;
import dev.outpost.event.Event;
import dev.outpost.event.Phase;
import dev.outpost.git.Branch;
import dev.outpost.git.Repository;
import dev.outpost.io.Cancellation;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Lock;
import dev.outpost.io.Tail;
import dev.outpost.job.BranchMode;
import dev.outpost.job.Brief;
import dev.outpost.job.SandboxOptions;
import dev.outpost.job.Task;
import dev.outpost.landing.Gates;
import dev.outpost.landing.Landing;
import dev.outpost.provider.Command;
import dev.outpost.provider.Host;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.Execution;
import dev.outpost.sandbox.Allocation;
import dev.outpost.sandbox.FailureCauses;
import dev.outpost.sandbox.PreparedAgent;
import dev.outpost.sandbox.Provisioning;
import dev.outpost.sandbox.Resource;
import dev.outpost.settings.StoredJob;
import dev.outpost.state.Identity;
import dev.outpost.state.RunRecord;
import dev.outpost.state.SandboxState;
import dev.outpost.store.ExposedCheckouts;
import dev.outpost.store.OwnedRun;
import dev.outpost.store.RunSecrets;
import dev.outpost.store.RunStore;
import dev.outpost.turn.AgentInstall;
import dev.outpost.turn.Interaction;
import dev.outpost.workspace.Collector;
import dev.outpost.workspace.Copies;
import dev.outpost.workspace.Guest;
import dev.outpost.workspace.Plan;
import dev.outpost.workspace.Planner;
import dev.outpost.workspace.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The steps of a run, from which every entry point is built. One thread calls them at a time. */
final class Session {
    private final Features features;
    private final OwnedRun run;
    private final SandboxOptions options;
    private final Copies copies;
    private final Allocation allocation;
    private final @Nullable String score;
    private @Nullable MailboxServer mailbox;
    private @Nullable String inheritedMerge;

    /** The sandbox's options with the present task, and with the rules of earlier tasks that it does not replace. */
    private JobDocument job;

    private Session(
            Features features,
            OwnedRun run,
            SandboxOptions options,
            Copies copies,
            List<Resource> resources,
            @Nullable String score) {
        this.features = features;
        this.run = run;
        this.options = options;
        this.copies = copies;
        this.score = score;
        job = options.document();
        allocation = new Allocation(run, options.sandboxProvider(), resources, run::plan);
    }

    /** Refuses what cannot work, claims the branch, and writes the job and the record. Nothing is allocated yet. */
    static Session begin(Host host, Features features, Request request, @Nullable PreparedAgent agent) {
        return begin(host, features, request, agent, id -> {});
    }

    /** The same, with a listener that gets the run's id just before the record is written. */
    static Session begin(
            Host host, Features features, Request request, @Nullable PreparedAgent agent, Consumer<String> named) {
        SandboxOptions options = request.job().options();
        JobDocument job = request.job().document();
        MemberOptions member = request.member();
        Optional<Resumption> resumption = Optional.ofNullable(request.resumption());
        String id = RunStore.newId();
        Repository repository = Objects.requireNonNullElseGet(
                member.repository(), () -> ExposedCheckouts.open(host, options.repository()));
        List<String> notes = new ArrayList<>();
        Plan fresh = Planner.plan(id, repository, options, member.origin(), notes::add);
        Plan plan =
                resumption.map(earlier -> earlier.applyTo(fresh, repository)).orElse(fresh);
        Copies copies = Copies.checked(repository, plan, job.texts(Option.COPY));
        List<Resource> resources = features.resources(
                host, options, plan, agent == null ? new Features.Use.Open() : new Features.Use.Task(agent));
        SandboxProvider provider = options.sandboxProvider();
        String startedOn = plan.mode() == BranchMode.Kind.NAMED
                ? resumption
                        .flatMap(earlier -> earlier.usersBranch(plan))
                        .or(repository::branch)
                        .orElse(null)
                : null;
        Identity identity =
                new Identity(Instant.now().toString(), "", member.role(), startedOn, request.resumedId(), List.of());
        OwnedRun run = OwnedRun.draft(
                host,
                RunRecord.begun(
                        identity, plan, SandboxState.planned(provider.name(), provider.locate(host, "outpost-" + id))),
                options.listener());
        Session session = new Session(features, run, options, copies, resources, member.score());
        try {
            claim(run, repository);
            notes.forEach(run::note);
            resumption.ifPresent(earlier -> earlier.enter(run, job));
            new RunSecrets(run).give(job, copies.named());
            resumption.ifPresent(earlier -> earlier.takeWork(run));
            session.assign(request.job().task(), agent);
            named.accept(id);
            run.publish();
            session.inheritedMerge = run.record().landing().refusedMerge();
        } catch (RuntimeException e) {
            run.close();
            FileTrees.delete(run.store().directory(id));
            throw e;
        }
        resumption.ifPresent(earlier -> earlier.handOver(id));
        return session;
    }

    private static void claim(OwnedRun run, Repository repository) {
        Plan plan = run.plan();
        if (plan.mode() == BranchMode.Kind.CURRENT) {
            run.hold(run.store().claim(repository, "the checkout " + repository.root(), run.id()));
        }
        if (plan.mode() != BranchMode.Kind.INTEGRATE && !Branch.DETACHED.equals(plan.target())) {
            run.hold(run.store().claim(repository, "the branch " + plan.target(), run.id()));
        }
    }

    OwnedRun run() {
        return run;
    }

    /** Makes this the present task, and stores the job with it. */
    void assign(Task task, @Nullable PreparedAgent agent) {
        if (agent != null) {
            agent.maskCredential(run);
            String title = run.record().identity().title().isEmpty()
                    ? title(task.brief())
                    : run.record().identity().title();
            run.remember(record -> record.with(record.identity().titled(title))
                    .with(record.task().givenTo(agent.name())));
        }
        job = task.document().over(job.without(option -> option.isOfTask() && !option.isRule()));
        gates(job).describe();
        StoredJob.save(run, job);
    }

    private String title(Brief brief) {
        String text = brief.content().strip();
        String line = run.secrets()
                .mask(text.substring(0, Math.min(text.length(), 8000)))
                .lines()
                .findFirst()
                .orElse("");
        return line.substring(0, line.offsetByCodePoints(0, Math.min(100, line.codePointCount(0, line.length()))));
    }

    /** The gates of the job as it now is. */
    Gates gates() {
        return gates(job);
    }

    Gates gates(JobDocument rules) {
        return new Gates(
                run, features.gates(run, rules, score, new WorkspaceSite(run, allocation, options.environment())));
    }

    /** Lets other processes cancel and steer this work: a whole run, or one step in an open sandbox. */
    void direct(Cancellation cancellation, @Nullable Interaction interaction, boolean wholeRun) {
        if (mailbox == null) {
            mailbox = new MailboxServer(run);
        }
        mailbox.direct(cancellation, interaction, wholeRun);
        allocation.stopsWith(cancellation);
    }

    /** Makes the workspace and the sandbox, and runs the setup steps. */
    void open(Cancellation cancellation, Duration lifetime) {
        run.events().emit(new Event.RunStarted(run.id()));
        if (run.record().identity().resumes() != null) {
            run.record().outcome().notes().forEach(note -> run.events().notice(note.text()));
        }
        new Provisioning(run, options, allocation).open(copies, lifetime, cancellation);
    }

    /** Returns when the agent has succeeded and all that it started is gone. */
    void turn(Interaction interaction, Interaction.Opening opening, String news, Cancellation cancellation) {
        PreparedAgent agent = interaction.agent();
        Guest guest = allocation.guest();
        List<String> notices = cancellation.unlessStopped(() -> allocation.resources().stream()
                .flatMap(resource -> resource.admit(run, agent, guest).stream())
                .toList());
        UnaryOperator<Command> withCli =
                cancellation.unlessStopped(() -> AgentInstall.ensure(guest, agent.driver(), options, run.events()));
        notices.forEach(run.events()::notice);
        expectWork(RunRecord::turnStarted);
        run.events().phase(Phase.AGENT);
        UnaryOperator<Command> inSandbox = command -> withCli.apply(command.in(guest.directory())
                .with(options.environment())
                .with(agent.driver().environment()));
        try {
            interaction.work(new Interaction.Site(run, guest, inSandbox, cancellation), opening, news);
        } catch (OutpostException e) {
            throw interaction.isUnattended() ? FailureCauses.explain(e, run, guest, options.environment()) : e;
        }
        autoCommit(cancellation);
        run.update(RunRecord::turnEnded);
    }

    void autoCommit(Cancellation cancellation) {
        if (job.flag(Option.AUTO_COMMIT)) {
            cancellation.run(
                    () -> new Collector(run.host(), run.plan()).commitRest(allocation.guest(), run.commitMessage()));
        }
    }

    /** The commit of the user's branch that a resumed run must merge before its first turn. Only the first call gets it. */
    Optional<String> takeInheritedMerge() {
        Optional<String> commit = Optional.ofNullable(inheritedMerge);
        inheritedMerge = null;
        return commit;
    }

    /** Merges this commit of the user's branch in the workspace. Returns whether that left conflicts. */
    boolean mergeTarget(String commit, Cancellation cancellation) {
        expectWork(record -> record.workExpected().targetMergedIn(commit));
        return cancellation.unlessStopped(() -> {
            allocation.stage().send(commit, run.record().tip());
            return allocation.stage().merge(commit);
        });
    }

    /** From now until the next collecting, the workspace may hold work. */
    void expectWork() {
        expectWork(RunRecord::workExpected);
    }

    private void expectWork(UnaryOperator<RunRecord> transition) {
        run.update(transition);
        allocation.checkpointEvery(job.time(Option.CHECKPOINT_INTERVAL));
    }

    Execution exec(String script) {
        record Ended(int status, String stdout, String stderr) implements Execution {}
        Tail stdout = new Tail(1 << 20);
        Tail stderr = new Tail(1 << 20);
        Lock visit = run.visitors().enter();
        try (visit) {
            int status = allocation.guest().run(Command.shell(script).with(options.environment()), stdout, stderr);
            return new Ended(status, stdout.text(), stderr.text());
        }
    }

    /** Brings the work into the run's refs. If no command follows, the sandbox can go meanwhile. */
    void collect(boolean last) {
        if (last) {
            allocation.collectLast();
        } else {
            allocation.collect();
        }
    }

    /** Has the gates judge the collected work, and again whatever a visitor changes in the workspace meanwhile. */
    void admit(Gates gates, Runnable judge) {
        Map<String, Snapshot> judged;
        do {
            judged = run.record().work().parts();
            judge.run();
            if (gates.needSandbox() && run.visitors().seen()) {
                expectWork();
                collect(false);
            }
        } while (!judged.equals(run.record().work().parts()));
    }

    /** Moves the user's branch to what was collected. */
    void land(Gates gates, Cancellation cancellation) {
        admit(gates, () -> Landing.afterTurn(run, gates, cancellation).admit());
        Landing.afterTurn(run, gates, cancellation).land();
    }

    /**
     * Ends one step in a sandbox that stays open.
     *
     * @throws OutpostException the given failure, or one from saving, with the result
     */
    Result pause(@Nullable OutpostException failure) {
        if (failure != null) {
            allocation.resources().forEach(Resource::turnFailed);
        }
        try {
            return new Ending(run, allocation, features, failure).ofStep();
        } finally {
            expectWork();
        }
    }

    /**
     * Saves what is left, removes the sandbox, and gives the run up.
     *
     * @throws OutpostException the given failure, or one from saving, with the result
     */
    Result close(@Nullable OutpostException failure) {
        MailboxServer served = mailbox;
        try (run;
                served) {
            return new Ending(run, allocation, features, failure).ofRun();
        }
    }
}
