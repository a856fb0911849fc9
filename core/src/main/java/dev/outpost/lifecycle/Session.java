package dev.outpost.lifecycle;

import dev.outpost.document.JobDocument;
import dev.outpost.document.Option;
import dev.outpost.event.Event;
import dev.outpost.event.Phase;
import dev.outpost.io.Cancellation;
import dev.outpost.io.Lock;
import dev.outpost.io.Tail;
import dev.outpost.job.BranchMode;
import dev.outpost.job.Brief;
import dev.outpost.job.SandboxOptions;
import dev.outpost.job.Task;
import dev.outpost.landing.Delivery;
import dev.outpost.landing.Gates;
import dev.outpost.landing.Landing;
import dev.outpost.provider.Command;
import dev.outpost.provider.Placement;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.Execution;
import dev.outpost.sandbox.Allocation;
import dev.outpost.sandbox.FailureCauses;
import dev.outpost.sandbox.PreparedAgent;
import dev.outpost.sandbox.Provisioning;
import dev.outpost.sandbox.Resource;
import dev.outpost.settings.StoredJob;
import dev.outpost.state.LandingState;
import dev.outpost.state.RunRecord;
import dev.outpost.state.SandboxState;
import dev.outpost.state.Step;
import dev.outpost.store.OwnedRun;
import dev.outpost.turn.AgentInstall;
import dev.outpost.turn.Interaction;
import dev.outpost.workspace.Collector;
import dev.outpost.workspace.CommitMarks;
import dev.outpost.workspace.Copies;
import dev.outpost.workspace.Guest;
import dev.outpost.workspace.Plan;
import dev.outpost.workspace.Snapshot;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The steps of a run, from which every entry point is built. One thread calls them at a time. */
final class Session {
    private final Features features;
    private final OwnedRun run;

    private final Allocation allocation;
    private final @Nullable String score;
    private final Optional<Delivery> delivery;
    private Preparation preparation;
    private SandboxOptions options;
    private Copies copies;
    private @Nullable MailboxServer mailbox;
    private @Nullable Cancellation cancellation;
    private @Nullable String inheritedMerge;

    /** The sandbox's options with the present task, and with the rules of earlier tasks that it does not replace. */
    private JobDocument job;

    Session(
            OwnedRun run,
            Preparation preparation,
            Preparation.Parts parts,
            @Nullable String score,
            Optional<Delivery> delivery) {
        this.delivery = delivery;
        this.run = run;
        this.preparation = preparation;
        this.score = score;
        features = preparation.features();
        options = preparation.options();
        copies = parts.copies();
        job = options.document();
        allocation = new Allocation(run, options.sandboxProvider(), parts.resources(), run::plan);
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
        Gates gates = new Gates(
                run, features.gates(run, rules, score, new WorkspaceSite(run, allocation, options.environment())));
        return delivery.isPresent() ? gates.beforePush() : gates;
    }

    /** Lets other processes cancel and steer this work: a whole run, or one step in an open sandbox. */
    void direct(Cancellation cancellation, @Nullable Interaction interaction, boolean wholeRun) {
        if (mailbox == null) {
            mailbox = new MailboxServer(run);
        }
        this.cancellation = cancellation;
        mailbox.direct(cancellation, interaction, wholeRun);
        allocation.stopsWith(cancellation);
    }

    /** Logs the first event. */
    void announce() {
        run.events().emit(new Event.RunStarted(run.id()));
        if (run.record().identity().resumes() != null) {
            run.record().outcome().notes().forEach(note -> run.events().notice(note.text()));
        }
    }

    /** Looks at the checkout again, after a wait. */
    void catchUp() {
        if (run.record().sandbox().stage() == SandboxState.Stage.NONE) {
            Plan plan = preparation.caughtUp(run);
            run.remember(record -> record.with(plan));
        }
        renewParts();
    }

    private void renewParts() {
        Preparation.Parts parts = preparation.partsFor(run.repository(), run.plan());
        copies = parts.copies();
        allocation.replace(options.sandboxProvider(), parts.resources());
    }

    /** Makes the workspace and the sandbox, or a sandbox in place of one that was suspended, and runs the setup steps. */
    void open(Cancellation cancellation, Duration lifetime) {
        if (run.record().sandbox().stage() == SandboxState.Stage.NONE) {
            preparation = preparation.completed(run, cancellation);
            if (!options.equals(preparation.options())) {
                options = preparation.options();
                renewParts();
            }
            new Provisioning(run, options, allocation).open(copies, lifetime, cancellation);
            return;
        }
        new Provisioning(run, options, allocation).reopen(copies, lifetime, cancellation);
        String merging = run.record().landing().mergedIn();
        if (merging != null && run.plan().placement() == Placement.REMOTE) {
            mergeTarget(merging, cancellation);
        }
    }

    /** Saves the work, and gives the sandbox up until it is opened again. */
    void suspend() {
        save();
        allocation.suspend();
        run.update(UnaryOperator.identity());
    }

    /** Collects the work, if the workspace may hold some that is in no ref. */
    void save() {
        allocation.expectVisitorsWork();
        if (run.record().nextStep() == Step.COLLECT) {
            allocation.collect();
        }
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
        cancellation.run(allocation::endSetup);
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
        finishCommits(cancellation);
        run.update(RunRecord::turnEnded);
    }

    /** Commits what the agent left, if the job says so, and marks its commits. */
    void finishCommits(Cancellation cancellation) {
        if (job.flag(Option.AUTO_COMMIT)) {
            cancellation.run(
                    () -> new Collector(run.host(), run.plan()).commitRest(allocation.guest(), run.commitMessage()));
        }
        markCommits(cancellation);
    }

    void markCommits(Cancellation cancellation) {
        CommitMarks marks = CommitMarks.of(job, run.plan());
        if (!marks.isEmpty()) {
            cancellation.run(
                    () -> marks.applyIn(allocation.guest(), run.record().givenCommits()));
        }
    }

    /** Call this once a resumed run has its record. */
    void inheritMerge() {
        inheritedMerge = run.record().landing().refusedMerge();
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

    /** Takes what was collected through the gates. It is then held, or goes to its branch or the job's delivery. */
    void deliver(Gates gates, Cancellation cancellation) {
        admit(gates, () -> Landing.afterTurn(run, gates, cancellation).admit());
        if (gates.hold() && run.record().hasWorkToLand()) {
            run.update(RunRecord::held);
            return;
        }
        if (delivery.isEmpty() || run.plan().mode() == BranchMode.Kind.NAMED) {
            Landing.afterTurn(run, gates, cancellation).land();
        }
        delivery.ifPresent(due -> due.deliver(run, gates, LandingState.Intent.ofRun(null), cancellation));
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
            return new Ending(run, allocation, features, failure)
                    .ofRun(() -> Optional.ofNullable(cancellation).flatMap(Cancellation::reason));
        }
    }
}
