package dev.outpost.lifecycle;

import dev.outpost.cache.RunCache;
import dev.outpost.event.Event;
import dev.outpost.event.Phase;
import dev.outpost.git.Branch;
import dev.outpost.git.NestedRepositories;
import dev.outpost.git.Repository;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Lock;
import dev.outpost.io.Tail;
import dev.outpost.io.Threads;
import dev.outpost.job.BranchMode;
import dev.outpost.job.SandboxOptions;
import dev.outpost.provider.Command;
import dev.outpost.provider.Host;
import dev.outpost.provider.Placement;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.Execution;
import dev.outpost.store.EventLog;
import dev.outpost.store.ExposedCheckouts;
import dev.outpost.store.RunRecord;
import dev.outpost.store.RunStore;
import dev.outpost.workspace.Collector;
import dev.outpost.workspace.Copies;
import dev.outpost.workspace.Guest;
import dev.outpost.workspace.Pins;
import dev.outpost.workspace.Plan;
import dev.outpost.workspace.Planner;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The steps of a run, from which every entry point is built. One thread calls them at a time. */
final class Session {
    private final Ledger ledger;
    private final SandboxOptions options;
    private final Copies copies;
    private final Allocation allocation;
    private final Control control;
    private final Network network;
    private final List<RunCache> caches;
    private boolean opened;
    private boolean oneTask;
    private Optional<Check> check = Optional.empty();

    private Session(Ledger ledger, SandboxOptions options, Copies copies, Network network, List<RunCache> caches) {
        this.caches = caches;
        this.network = network;
        this.ledger = ledger;
        this.options = options;
        this.copies = copies;
        allocation = new Allocation(ledger, options.sandboxProvider());
        allocation.route(network::around);
        control = new Control(ledger);
    }

    /** Refuses what cannot work, claims the branch, and writes the record. Nothing is allocated yet. */
    static Session begin(Host host, SandboxOptions given, @Nullable Assignment first, Terms terms) {
        Optional<Resumption> resumption = given.resume().map(run -> Resumption.of(host, run, first));
        SandboxOptions options =
                resumption.map(earlier -> earlier.applyTo(given)).orElse(given);
        String id = RunStore.newId();
        Repository repository = Objects.requireNonNullElseGet(
                terms.repository(), () -> ExposedCheckouts.open(host, options.repository()));
        List<String> notes = new ArrayList<>();
        Plan fresh = Planner.plan(id, repository, options, terms.origin(), notes::add);
        Plan plan = resumption.map(earlier -> earlier.applyTo(fresh, options)).orElse(fresh);
        Copies copies = Copies.checked(repository, plan, options.copies());
        SuppliedFiles.check(host, options);
        List<RunCache> caches = RunCache.of(host, options, plan);
        Network network = new Network(host, options, first);
        SandboxProvider provider = options.sandboxProvider();
        RunRecord record = new RunRecord(plan, provider.name(), provider.locate(host, "outpost-" + id));
        resumption.ifPresent(earlier -> earlier.enter(record, terms.takesOver()));
        record.keepsOnly = !terms.lands();
        record.notes = List.copyOf(notes);
        network.enter(record);
        RunStore store = new RunStore(host);
        Ledger ledger = new Ledger(host, record, store.own(id).orElseThrow(), options.listener());
        try {
            if (plan.mode() == BranchMode.Kind.CURRENT) {
                ledger.hold(store.claim(repository, "the checkout " + repository.root(), id));
            }
            if (plan.mode() != BranchMode.Kind.INTEGRATE && !Branch.DETACHED.equals(plan.target())) {
                ledger.hold(store.claim(repository, "the branch " + plan.target(), id));
            }
            new SecretGuard(ledger).watch(options, copies.named());
            if (first != null) {
                first.enter(ledger);
                first.task().verify().ifPresent(script -> record.check = storable(ledger, script));
            }
            if (record.resumes != null) {
                Transcripts.inherit(store, record.resumes, id);
            }
            ledger.save();
        } catch (RuntimeException e) {
            ledger.close();
            FileTrees.delete(store.directory(id));
            throw e;
        }
        return new Session(ledger, options, copies, network, caches);
    }

    String id() {
        return ledger.plan().id();
    }

    Ledger ledger() {
        return ledger;
    }

    /**
     * Sets the check that work must pass from now on before it lands. Without a script, that of an earlier task or of the
     * resumed run stays in force.
     *
     * @param afresh whether work that has passed before must pass this script again
     */
    void useCheck(Optional<String> script, @Nullable String score, boolean afresh) {
        RunRecord record = ledger.record();
        if (script.isPresent()) {
            record.check = storable(ledger, script.get());
            if (afresh) {
                record.passed = null;
                record.passedFiles = null;
            }
        }
        if (script.isPresent() || check.isEmpty()) {
            check = script.or(() -> Optional.ofNullable(record.check).filter(stored -> !stored.isEmpty()))
                    .map(present -> new Check(ledger, allocation::guest, options.environment(), present, score));
        }
    }

    private static String storable(Ledger ledger, String script) {
        return ledger.secrets().maskSensitive(script).equals(script) ? script : "";
    }

    Optional<Check> check() {
        return check;
    }

    boolean landsEachTurn() {
        return ledger.plan().mode() != BranchMode.Kind.INTEGRATE;
    }

    Steering steering(Assignment assignment) {
        return new Steering(ledger, assignment, options.sandboxProvider().capabilities());
    }

    /** Lets other processes cancel and steer this work: a whole run, or one step in an open sandbox. */
    void direct(Stop stop, @Nullable Recipient recipient, boolean wholeRun) {
        control.direct(stop, recipient, wholeRun);
    }

    /** Says that no further task follows, so that the sandbox can go as soon as this one does not need it. */
    void limitToOneTask() {
        oneTask = true;
    }

    /** Makes the workspace and the sandbox, and runs the setup steps. */
    void open(Stop stop, Duration lifetime) {
        EventLog events = ledger.events();
        events.emit(new Event.RunStarted(id()));
        if (ledger.plan().placement() == Placement.HOST) {
            events.notice("The " + options.sandboxProvider().name()
                    + " provider isolates nothing: the agent runs as you, with your environment, home and tools.");
        }
        events.phase(Phase.STARTING);
        stop.check();
        RunRecord record = ledger.record();
        CompletableFuture<Pins.Pinned> pinned = pin();
        try {
            record.allocated = true;
            ledger.save();
            allocation.createWorkspace(
                    record.plan.copiesCheckout()
                            ? withInstructions(Threads.join(pinned).ignored())
                            : copies,
                    options.depth());
            stop.run(() -> allocation.acquire(lifetime, spec -> {
                SuppliedFiles.mounts(options).forEach(spec::mount);
                caches.forEach(cache -> cache.request(spec));
                network.restrict(spec);
            }));
            record.acquired = true;
        } finally {
            Threads.join(pinned);
        }
        stop.run(() -> {
            network.connect(ledger, allocation.guest().lease());
            allocation.fillWorkspace();
            caches.forEach(cache -> cache.restore(allocation.guest()).ifPresent(events::notice));
            opened = true;
            SuppliedFiles.supply(ledger, options, allocation.guest());
            if (record.resumes != null) {
                new Transcripts(ledger, allocation.guest().lease()).restore();
            }
        });
        if (!options.setup().isEmpty()) {
            events.phase(Phase.SETUP);
            options.setup().forEach(script -> setUp(script, stop));
        }
    }

    /**
     * Saves the user's pending edits first, if the agent will see them. With none to save, the starting commit gets its ref in
     * parallel with start-up.
     */
    private CompletableFuture<Pins.Pinned> pin() {
        Plan plan = ledger.plan();
        if (plan.mode() != BranchMode.Kind.CURRENT && !options.includeUncommitted()) {
            return Threads.call("pin", () -> Pins.pin(ledger.host(), plan, false, List.of()));
        }
        List<Path> nested = List.of();
        if (plan.inPlace()) {
            Path root = ledger.repository().root();
            nested = NestedRepositories.in(root);
            new ExposedCheckouts(ledger.host()).begin(id(), root, nested, plan.placement() != Placement.HOST);
        }
        Pins.Pinned pinned = Pins.pin(ledger.host(), plan, true, nested);
        ledger.record().plan = pinned.plan();
        return CompletableFuture.completedFuture(pinned);
    }

    private Copies withInstructions(List<String> ignored) {
        Copies all = copies.withInstructions(ignored);
        all.leftOut(ignored).ifPresent(ledger.events()::notice);
        return all;
    }

    private void setUp(String script, Stop stop) {
        Step step = new Step(ledger.events(), "The setup step", script);
        int status = step.run(allocation.guest(), options.environment(), stop);
        if (status != 0) {
            throw new OutpostException(
                    ErrorCode.SETUP_FAILED, step.describe(status), "The agent did not start. Mend the step.");
        }
    }

    /** Gives the agent its brief, and returns when it has succeeded and all that it started is gone. */
    void turn(Assignment assignment, Steering steering, Stop stop, Consumer<Exchange> talk) {
        turn(
                assignment,
                stop,
                (guest, inSandbox) -> talk.accept(new Exchange(ledger, guest, assignment, steering, inSandbox, stop)));
    }

    /** A turn with the user at the terminal. Its work is collected, and landed if that is asked for. */
    void attach(AttachedTurn attached, Stop stop, boolean lands) {
        useCheck(attached.assignment().task().verify(), null, true);
        turn(attached.assignment(), stop, (guest, inSandbox) -> stop.run(() -> attached.run(ledger, guest, inSandbox)));
        collect();
        if (lands) {
            land(stop);
        }
    }

    private void turn(Assignment assignment, Stop stop, BiConsumer<Guest, UnaryOperator<Command>> work) {
        Guest guest = allocation.guest();
        assignment.enter(ledger);
        stop.run(() -> network.admit(ledger, assignment, guest.lease()));
        UnaryOperator<Command> withCli =
                stop.unlessStopped(() -> AgentInstall.ensure(guest, assignment.driver(), options, ledger.events()));
        network.credential(assignment).ifPresent(ledger.events()::notice);
        expectWork();
        ledger.events().phase(Phase.AGENT);
        work.accept(
                guest,
                command -> withCli.apply(command.in(guest.directory())
                        .with(options.environment())
                        .with(assignment.driver().environment())));
        if (assignment.task().autoCommit()) {

            stop.run(() -> new Collector(ledger.host(), ledger.plan()).commitRest(guest, ledger.commitMessage()));
        }
    }

    /** From now until the next collecting, the workspace may hold work. */
    void expectWork() {
        allocation.expectWork(options.checkpointInterval());
    }

    Execution exec(String script) {
        record Ended(int status, String stdout, String stderr) implements Execution {}
        Tail stdout = new Tail(1 << 20);
        Tail stderr = new Tail(1 << 20);
        Lock visit = ledger.visitors().enter();
        try (visit) {
            int status = allocation.guest().run(Command.shell(script).with(options.environment()), stdout, stderr);
            return new Ended(status, stdout.text(), stderr.text());
        }
    }

    /**
     * Ends one step in a sandbox that stays open.
     *
     * @throws OutpostException the given failure, or one from saving, with the result
     */
    Result pause(@Nullable OutpostException failure) {
        if (failure != null) {
            caches.forEach(RunCache::discardChanges);
        }
        try {
            return Ending.ofStep(ledger, allocation, failure);
        } finally {
            expectWork();
        }
    }

    /** Brings the work into the run's refs. */
    void collect() {
        if (oneTask && check.isEmpty() && caches.isEmpty()) {
            network.close();
            allocation.collectLast();
        } else {
            allocation.collect();
        }
    }

    /** Moves the user's branch to what was collected. */
    void land(Stop stop) {
        verify(stop);
        check.ifPresentOrElse(present -> present.land(stop), () -> new Landing(ledger).afterTurn(stop));
    }

    /** Returns once the work has passed the check, if there is one. What a visitor changes meanwhile is collected and checked too. */
    void verify(Stop stop) {
        while (check.isPresent() && !ledger.record().hasPassed()) {
            check.get().verify(stop);
            if (ledger.visitors().seen()) {
                expectWork();
                collect();
            }
        }
    }

    /**
     * Saves what is left, removes the sandbox, and gives the run up.
     *
     * @throws OutpostException the given failure, or one from saving, with the result
     */
    Result close(@Nullable OutpostException failure) {
        try (ledger;
                control) {
            network.close();
            return Ending.of(ledger, allocation, failure, opened ? caches : List.of());
        }
    }
}
