package dev.outpost.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.outpost.event.Phase;
import dev.outpost.io.HostFailures;
import dev.outpost.io.Threads;
import dev.outpost.provider.Lease;
import dev.outpost.provider.Placement;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.store.RunRecord;
import dev.outpost.workspace.Collector;
import dev.outpost.workspace.Copies;
import dev.outpost.workspace.Guest;
import dev.outpost.workspace.Recycling;
import dev.outpost.workspace.Snapshot;
import dev.outpost.workspace.Stage;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A run's sandbox and workspace. They are released only once their work is in a ref. */
final class Allocation {
    /** Lets the owner, not the provider, end a run that reaches its limit. */
    private static final Duration GRACE = Duration.ofSeconds(15);

    private static final Duration TIME_TO_RESCUE = Duration.ofHours(1);
    private static final int ATTEMPTS = 3;

    private final Ledger ledger;
    private final RunRecord record;
    private final SandboxProvider provider;
    private volatile @Nullable Lease lease;
    private @Nullable Checkpoints checkpoints;
    private UnaryOperator<Lease> route = UnaryOperator.identity();
    private @Nullable Recycling recycling;
    private @Nullable CompletableFuture<?> removal;
    private @Nullable CompletableFuture<?> dismissal;

    Allocation(Ledger ledger, SandboxProvider provider) {
        this.ledger = ledger;
        this.provider = provider;
        record = ledger.record();
    }

    /** Writes the workspace, and gives it the files that an earlier run left untouched. */
    void createWorkspace(Copies copies, int depth) {
        ledger.workspace().create(copies, depth);
        recycling = new Recycling(ledger.host(), record.plan, copies);
        recycling.adopt(record.locator());
    }

    /** Checks the files out. Nothing untrusted may have run in the sandbox. */
    void fillWorkspace() {
        ledger.workspace().fill(guest());
        requireNonNull(recycling).filled();
    }

    void acquire(Duration lifetime, Consumer<SandboxSpec.Builder> more) {
        SandboxSpec.Builder spec = SandboxSpec.builder(record.locator(), lifetime.plus(GRACE));
        ledger.workspace().mounts().forEach(spec::mount);
        if (record.offline) {
            spec.allowOnly(List.of());
        }
        more.accept(spec);
        lease = provider.acquire(ledger.host(), spec.build());
    }

    /** Gives every guest its lease through this function. */
    void route(UnaryOperator<Lease> route) {
        this.route = route;
    }

    Guest guest() {
        return ledger.workspace().in(route.apply(requireNonNull(lease)));
    }

    /** Records that something is about to change the workspace, and guards that work until it is collected. */
    void expectWork(Duration checkpointInterval) {
        record.uncollected = true;
        ledger.save();
        if (checkpoints == null && record.plan.placement() == Placement.REMOTE) {
            checkpoints = new Checkpoints(ledger, guest(), checkpointInterval);
        }
    }

    /** Notes that the workspace holds work again if someone has been in it since it was collected, and it is still there. */
    void expectVisitorsWork() {
        if (record.acquired
                && record.allocated
                && removal == null
                && ledger.visitors().seen()) {
            record.uncollected = true;
        }
    }

    /** Brings the work into the run's refs, trying again if the transfer fails. */
    void collect() {
        collect(false);
    }

    /** The same for a sandbox that has no other use, and is released meanwhile. */
    void collectLast() {
        collect(record.plan.placement() == Placement.MOUNTED);
        beginRelease();
    }

    /** A mounted workspace outlives its sandbox, which can therefore go before the host has checked what came. */
    private void collect(boolean dismiss) {
        stopCheckpoints();
        ledger.events().phase(Phase.COLLECTING);
        boolean takesOver = lease == null;
        for (int attempt = 1; record.uncollected; attempt++) {
            try {
                if ((attempt > 1 || takesOver) && !reconnect(takesOver)) {
                    record.turnDone = false;
                    ledger.collected(record.collected, true);
                    throw vanished();
                }
                if (takesOver && ledger.visitors().seen()) {
                    // The owner may have died during a check.
                    new Stage(ledger.host(), record.plan, guest()).leave(true);
                }
                ledger.visitors().forgetDeparted();
                Map<String, Snapshot> work = new Collector(ledger.host(), record.plan)
                        .collect(guest(), record.collected, dismiss && attempt == 1 ? this::dismiss : () -> {});
                if (dismissal == null) {
                    saveTranscripts();
                }
                ledger.collected(work, true);
            } catch (RuntimeException e) {
                if (attempt == ATTEMPTS || !record.uncollected) {
                    throw HostFailures.from(e);
                }
                Threads.sleep(Duration.ofMillis(200L * attempt));
            }
        }
    }

    private void dismiss() {
        saveTranscripts();
        dismissal = Threads.call("dismiss", Executors.callable(requireNonNull(lease)::close));
    }

    /**
     * Takes the sandbox up again, as after it stopped at its limit or its owner died. Where only the workspace is left,
     * a new sandbox serves, since the host's Git may not open what an agent wrote.
     *
     * @param takesOver whether another process owned it, whose agent may still be running
     * @return false if the work went with the sandbox
     */
    private boolean reconnect(boolean takesOver) {
        if (dismissal != null) {
            // If it could not be removed, it is found.
            dismissal.handle((value, failure) -> true).join();
            dismissal = null;
        }
        Optional<Lease> found = provider.find(ledger.host(), record.locator());
        Lease old = lease;
        if (old != null) {
            old.detach();
        }
        lease = found.orElse(null);
        if (found.isEmpty()) {
            if (record.plan.placement() == Placement.REMOTE
                    || !Files.isDirectory(ledger.workspace().tree())) {
                return false;
            }
            acquire(TIME_TO_RESCUE, spec -> {});
        } else if (takesOver) {
            found.get().killAll();
        }
        return true;
    }

    /** The work matters more: without its transcript a run still lands. */
    private void saveTranscripts() {
        try {
            new Transcripts(ledger, guest().lease()).save().forEach(record::forgetConversation);
        } catch (RuntimeException e) {
            ledger.note("The conversation could not be saved. "
                    + HostFailures.from(e).message());
        }
    }

    private OutpostException vanished() {
        return new OutpostException(
                ErrorCode.SANDBOX_LOST,
                "The sandbox " + record.sandboxName + " is gone"
                        + (record.collected.isEmpty()
                                ? ", and no checkpoint had been made."
                                : ", so the work is kept as it was at the last checkpoint."),
                "Run the job again.");
    }

    /** Ends every process in the sandbox, as far as it can be reached. */
    void quiesce() {
        try {
            if (lease != null) {
                lease.killAll();
            }
        } catch (OutpostException e) {
            // Its lifetime ends what cannot be reached.
        }
        stopCheckpoints();
    }

    /** Leaves the sandbox and the workspace for a later recovery. */
    void keep() {
        quiesce();
        if (lease != null) {
            lease.detach();
        }
    }

    /** Begins the {@link #release} in the background. The work must be collected. */
    void beginRelease() {
        if (record.allocated && !record.uncollected && removal == null) {
            removal = Threads.call("release", Executors.callable(() -> remove(false)));
        }
    }

    /** Removes the sandbox and the workspace. Without a lease, as in recovery, the sandbox is removed by its name. */
    void release(boolean mayExistWithoutLease) {
        if (record.allocated) {
            if (removal == null) {
                remove(mayExistWithoutLease);
            } else {
                Threads.join(removal);
            }
            SuppliedFiles.withdraw(record);
            record.allocated = false;
        }
    }

    private void remove(boolean mayExistWithoutLease) {
        CompletableFuture<?> deletion = recycling == null || recycling.wantsTree()
                ? CompletableFuture.completedFuture(null)
                : Threads.call("delete", Executors.callable(ledger.workspace()::deleteEarly));
        try {
            removeSandbox(mayExistWithoutLease);
        } finally {
            deletion.handle((value, failure) -> true)
                    .completeOnTimeout(false, 1, TimeUnit.MINUTES)
                    .join();
        }
        if (recycling != null) {
            recycling.handOn();
        }
        ledger.workspace().delete();
    }

    private void removeSandbox(boolean mayExistWithoutLease) {
        if (lease != null) {
            lease.close();
        } else if (mayExistWithoutLease || record.acquired) {
            // One whose disk is gone may still be on the vendor's books.
            provider.remove(ledger.host(), record.locator());
        }
    }

    private void stopCheckpoints() {
        if (checkpoints != null) {
            checkpoints.close();
            checkpoints = null;
        }
    }
}
