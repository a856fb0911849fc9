package dev.outpost.sandbox;

import static java.util.Objects.requireNonNull;

import dev.outpost.event.Phase;
import dev.outpost.io.Cancellation;
import dev.outpost.io.FileTrees;
import dev.outpost.io.HostFailures;
import dev.outpost.io.Threads;
import dev.outpost.provider.Lease;
import dev.outpost.provider.Locator;
import dev.outpost.provider.Placement;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.state.RunRecord;
import dev.outpost.state.SandboxState;
import dev.outpost.state.Step;
import dev.outpost.store.OwnedRun;
import dev.outpost.store.RunStore;
import dev.outpost.workspace.Collector;
import dev.outpost.workspace.Copies;
import dev.outpost.workspace.Guest;
import dev.outpost.workspace.Plan;
import dev.outpost.workspace.Recycling;
import dev.outpost.workspace.Snapshot;
import dev.outpost.workspace.Stage;
import dev.outpost.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A run's sandbox and workspace, with their resources. They are released only once their work is in a ref. */
public final class Allocation {

    private static final Duration TIME_TO_RESCUE = Duration.ofHours(1);
    private static final int ATTEMPTS = 3;

    private final OwnedRun run;
    private SandboxProvider provider;

    private final Supplier<Plan> plan;
    private final Fetching fetching;
    private List<Resource> resources;
    private volatile @Nullable Lease lease;
    private boolean requestedHere;
    private boolean started;
    private @Nullable Checkpoints checkpoints;
    private @Nullable Recycling recycling;
    private @Nullable CompletableFuture<?> removal;

    /** The removal of a mounted sandbox whose pack has arrived but has not been checked yet. */
    private @Nullable CompletableFuture<?> earlyRemoval;

    /** The plan says what the workspace holds. It is the run's own, unless the sandbox is for a later check. */
    public Allocation(OwnedRun run, SandboxProvider provider, List<Resource> resources, Supplier<Plan> plan) {
        this.run = run;
        this.provider = provider;
        this.resources = resources;
        this.plan = plan;
        fetching = new Fetching(run.host());
    }

    /** Saving the work goes on when this is cancelled or runs out of time, unless it stands still. */
    public void stopsWith(Cancellation cancellation) {
        fetching.stopsWith(cancellation);
    }

    /** For the sandbox that an earlier owner left. */
    public static Allocation leftBehind(OwnedRun run, SandboxProvider provider) {
        return new Allocation(run, provider, List.of(), run::plan);
    }

    private Workspace workspace() {
        return new Workspace(run.host(), plan.get());
    }

    /** Records the sandbox, writes the workspace with the files that an earlier run left untouched, and gets the sandbox. */
    void acquire(Plan contents, Copies copies, int depth, Duration lifetime, Cancellation cancellation) {
        // A mistake in the limit must show before the agent works.
        TransferLimits.of(run.host());
        SandboxState last = run.record().sandbox();
        // A vendor may still list an earlier sandbox under its name.
        Locator locator =
                provider.locate(run.host(), last.stage() == SandboxState.Stage.NONE ? last.name() : furtherName(run));
        SandboxState described = new Resources(resources).describe(SandboxState.planned(provider.name(), locator));
        run.update(record -> record.requested(described));
        requestedHere = true;
        prepareResources(contents, cancellation);
        new Workspace(run.host(), contents).create(copies, depth);
        recycling = new Recycling(run.host(), plan.get(), copies);
        recycling.adopt(described.locator());
        cancellation.run(() -> acquire(lifetime, resources));
        // Saved at once: until then, a recovery waits for every process that names the sandbox.
        run.update(RunRecord::acquired);
    }

    static String furtherName(OwnedRun run) {
        return SandboxState.nameFor(run.id()) + "-" + RunStore.newId().substring(0, 4);
    }

    private void prepareResources(Plan contents, Cancellation cancellation) {
        Helpers helpers = new Helpers(run, provider, contents, fetching, cancellation);
        resources.forEach(resource -> resource.prepare(run, helpers, cancellation));
    }

    private void acquire(Duration lifetime, List<Resource> wanted) {
        lease = provider.acquire(
                run.host(),
                new Resources(wanted)
                        .request(
                                run.record().sandbox(),
                                lifetime,
                                spec -> workspace().mounts().forEach(spec::mount)));
    }

    /** Checks the files out, and starts the resources. */
    void start(Plan contents) {
        resources.forEach(resource -> resource.acquired(guest()));
        new Workspace(run.host(), contents).fill(guest());
        requireNonNull(recycling).filled();
        startResources();
    }

    private void startResources() {
        resources.forEach(resource -> resource.start(run, guest()));
        started = true;
    }

    /** For the next sandbox, since a resource checks what it was given only when it is made. */
    public void replace(SandboxProvider next, List<Resource> fresh) {
        provider = next;
        resources = fresh;
    }

    /** Gives the sandbox up for a wait. The work must have been collected. A workspace on the host stays. */
    public void suspend() {
        resources.forEach(Resource::stop);
        if (run.plan().placement() == Placement.REMOTE) {
            release();
        } else {
            requireNonNull(lease).close();
        }
        lease = null;
        started = false;
    }

    /** Gets a new sandbox for the workspace that {@link #suspend} has left on the host. */
    void takeUpWorkspace(Duration lifetime, Cancellation cancellation) {
        run.update(record -> record.released().requested(record.sandbox()));
        prepareResources(plan.get(), cancellation);
        cancellation.run(() -> acquire(lifetime, resources));
        run.update(RunRecord::acquired);
        cancellation.run(() -> {
            workspace().takeUp(guest());
            startResources();
        });
    }

    public Guest guest() {
        return workspace().in(new Resources(resources).around(requireNonNull(lease)));
    }

    /** Nothing of the user's setup follows, and what runs next may be the agent's. */
    public void endSetup() {
        resources.forEach(resource -> resource.setupEnded(guest()));
    }

    public Stage stage() {
        return new Stage(run.host(), plan.get(), guest());
    }

    public List<Resource> resources() {
        return resources;
    }

    /** Fetches a remote sandbox's work at this interval, until it is collected. */
    public void checkpointEvery(Duration interval) {
        if (checkpoints == null && run.plan().placement() == Placement.REMOTE) {
            checkpoints = new Checkpoints(run, guest(), fetching, interval);
        }
    }

    /** Notes that the workspace holds work again if someone has been in it since it was collected, and it is still there. */
    public void expectVisitorsWork() {
        RunRecord record = run.record();
        if (record.nextStep() == Step.RELEASE
                && record.sandbox().stage() == SandboxState.Stage.ACQUIRED
                && record.outcome().finishedAt() == null
                && removal == null
                && run.visitors().seen()) {
            run.remember(RunRecord::workExpected);
        }
    }

    /** Brings the work into the run's refs, trying again if the transfer fails. */
    public void collect() {
        collect(false);
    }

    /** The same when no command follows. Unless a resource needs the sandbox, it is released meanwhile. */
    public void collectLast() {
        if (resources.stream().anyMatch(Resource::savesAtTheEnd)) {
            collect();
        } else {
            resources.forEach(Resource::stop);
            // A mounted workspace outlives its sandbox, so the sandbox can go before the host has checked the pack.
            collect(run.plan().placement() == Placement.MOUNTED);
            beginRelease();
        }
    }

    private void collect(boolean removeEarly) {
        fetching.gaveUp().ifPresent(failure -> {
            throw failure;
        });
        SlowStep slow = new SlowStep(
                run.events(),
                () -> "Still saving the work (" + fetching.progress() + "). Until then it is in " + place() + ".");
        try (slow) {
            stopCheckpoints();
            run.events().phase(Phase.COLLECTING);
            fetch(removeEarly);
        }
    }

    private void fetch(boolean removeEarly) {
        boolean takesOver = lease == null;
        for (int attempt = 1; run.record().nextStep() == Step.COLLECT; attempt++) {
            try {
                if ((attempt > 1 || takesOver) && !reconnect(takesOver)) {
                    run.remember(RunRecord::workLost);
                    throw vanished();
                }
                if (takesOver) {
                    ConversationFinder.afterCrash(run, fetching.work(guest()));
                }
                if (takesOver && run.visitors().seen()) {
                    // The owner may have died during a check.
                    new Stage(run.host(), plan.get(), fetching.work(guest())).leave(true);
                }
                run.visitors().forgetDeparted();
                Map<String, Snapshot> work = new Collector(run.host(), run.plan())
                        .betweenTurns()
                        .collect(
                                fetching.work(guest()),
                                run.record().work().parts(),
                                removeEarly && attempt == 1 ? this::removeEarly : () -> {});
                if (earlyRemoval == null) {
                    saveTranscripts();
                }
                CollectedWork.record(run, work, false);
            } catch (RuntimeException e) {
                if (attempt == ATTEMPTS
                        || fetching.gaveUp().isPresent()
                        || run.record().nextStep() != Step.COLLECT) {
                    throw HostFailures.from(e);
                }
                Threads.sleep(Duration.ofMillis(200L * attempt));
            }
        }
    }

    private void removeEarly() {
        saveTranscripts();
        earlyRemoval = Threads.call("remove", Executors.callable(requireNonNull(lease)::close));
    }

    /**
     * Takes the sandbox up again, as after it stopped at its limit or its owner died. If only the workspace is left, a new
     * sandbox reads it, since the host's Git may not open what an agent wrote.
     *
     * @param takesOver whether another process owned it, whose agent may still be running
     * @return false if the work was lost with the sandbox
     */
    private boolean reconnect(boolean takesOver) {
        if (earlyRemoval != null) {
            // If that removal failed, the sandbox is found below.
            earlyRemoval.handle((value, failure) -> true).join();
            earlyRemoval = null;
        }
        Optional<Lease> found = provider.find(run.host(), run.record().sandbox().locator());
        Lease old = lease;
        if (old != null) {
            old.detach();
        }
        lease = found.orElse(null);
        if (found.isEmpty()) {
            if (run.plan().placement() == Placement.REMOTE
                    || !Files.isDirectory(workspace().tree())) {
                return false;
            }
            acquire(TIME_TO_RESCUE, List.of());
        } else if (takesOver) {
            fetching.work(new Guest(found.get(), "/")).lease().killAll();
        }
        return true;
    }

    /** A failure here is only a note, since a run can land without its transcript. */
    private void saveTranscripts() {
        try {
            for (String agent : new Transcripts(run, fetching.conversations(guest().lease())).save()) {
                run.remember(record -> record.with(record.conversations().forgotten(agent)));
            }
        } catch (RuntimeException e) {
            run.note("The conversation could not be saved. "
                    + run.secrets().quote(HostFailures.from(e).message()));
        }
    }

    private OutpostException vanished() {
        return new OutpostException(
                ErrorCode.SANDBOX_LOST,
                "The sandbox " + run.record().sandbox().name() + " is gone"
                        + (run.record().work().parts().isEmpty()
                                ? ", and no checkpoint had been made."
                                : ", so the work is kept as it was at the last checkpoint."),
                "Carry on in a new one: ‹outpost run --resume " + run.id() + "›");
    }

    /** Ends every process in the sandbox, as far as it can be reached. */
    public void quiesce() {
        try {
            if (lease != null) {
                fetching.impatient(lease).killAll();
            }
        } catch (OutpostException e) {
            // A sandbox that cannot be reached still stops at the end of its lifetime.
        }
        stopCheckpoints();
    }

    /** Lets the resources save what later runs should get. Only for a run that has succeeded. */
    public void saveResources(BiConsumer<Runnable, String> attempt) {
        List<Resource> saving =
                resources.stream().filter(Resource::savesAtTheEnd).toList();
        if (started && !saving.isEmpty()) {
            quiesce();
            saving.forEach(resource -> attempt.accept(
                    () -> resource.save(fetching.other(guest())), "Later runs will not get what this one downloaded."));
        }
    }

    /** Leaves the sandbox and the workspace for a later recovery, and says where the work is. */
    public String keep() {
        quiesce();
        if (lease != null) {
            lease.detach();
        }
        return place();
    }

    private String place() {
        return run.plan().placement() == Placement.REMOTE
                ? "the sandbox " + run.record().sandbox().name()
                : workspace().tree().toString();
    }

    /** Begins the {@link #release} in the background, if that is due. */
    public void beginRelease() {
        if (run.record().nextStep() == Step.RELEASE && removal == null) {
            removal = Threads.call("release", Executors.callable(this::remove));
        }
    }

    /** Deletes what was written for a sandbox that was never asked for. */
    public void deleteUnused() {
        if (run.record().sandbox().stage() == SandboxState.Stage.NONE) {
            workspace().delete();
        }
    }

    public void release() {
        SlowStep slow = new SlowStep(run.events(), () -> "Still removing the sandbox and its files.");
        try (slow) {
            if (removal == null) {
                remove();
            } else {
                Threads.join(removal);
            }
        }
        run.remember(RunRecord::released);
    }

    /** Removes the sandbox and the workspace, with whatever they hold. */
    public void remove() {
        CompletableFuture<?> deletion = recycling == null || recycling.wantsTree()
                ? CompletableFuture.completedFuture(null)
                : Threads.call("delete", Executors.callable(workspace()::deleteEarly));
        SandboxState sandbox = run.record().sandbox();
        try {
            if (!requestedHere) {
                sandbox.lastRequested().forEach(locator -> provider.awaitCreation(run.host(), locator));
            }
            sandbox.helperLocators().forEach(helper -> provider.remove(run.host(), helper));
            if (lease != null) {
                lease.close();
            } else if (!requestedHere || sandbox.stage() == SandboxState.Stage.ACQUIRED) {
                // An earlier owner may have made it, or the vendor may still list one that lost its disk, so remove it
                // by name.
                provider.remove(run.host(), sandbox.locator());
            }
        } finally {
            deletion.handle((value, failure) -> true)
                    .completeOnTimeout(false, 1, TimeUnit.MINUTES)
                    .join();
        }
        if (recycling != null) {
            recycling.handOn();
        }
        workspace().delete();
        sandbox.hostFiles().stream().map(Path::of).filter(Files::isRegularFile).forEach(FileTrees::delete);
    }

    private void stopCheckpoints() {
        if (checkpoints != null) {
            checkpoints.close();
            checkpoints = null;
        }
    }
}
