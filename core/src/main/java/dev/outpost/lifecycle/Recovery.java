package dev.outpost.lifecycle;

import dev.outpost.io.HostFailures;
import dev.outpost.provider.Placement;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.store.RunRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Ends a run whose owner could not: the same steps as any ending, taken by another process. */
final class Recovery {
    private static final Duration TIME_FOR_ORPHANS = Duration.ofSeconds(30);

    private Recovery() {}

    static Result recover(Ledger ledger, SandboxProvider provider) {
        RunRecord record = ledger.record();
        awaitOrphans(record);
        ledger.secrets().addLikely(ledger.host().environment());
        Allocation allocation = new Allocation(ledger, provider);
        if (record.status == Status.RUNNING) {
            record.status = Status.ABANDONED;
        }
        if (!record.landing) {
            allocation.expectVisitorsWork();
        }
        if (record.uncollected) {
            try {
                allocation.collect();
            } catch (RuntimeException e) {
                OutpostException failure = HostFailures.from(e);
                if (record.uncollected) {
                    allocation.keep();
                    throw Ending.keptForRecovery(ledger, failure);
                }
                ledger.note(failure.message());
            }
        }
        if (record.landing) {
            finishLanding(ledger);
        } else if (record.status == Status.ABANDONED
                && record.keepsOnly
                && record.hasPassed()
                && Gates.objections(ledger).findAny().isEmpty()) {
            record.status = Status.SUCCEEDED;
        }
        allocation.release(true);
        new Landing(ledger).keepCommits(false);
        new Summary(ledger).settle();
        new Summary(ledger).inspectCheckout();
        if (record.finishedAt == null) {
            record.finishedAt = Instant.now().toString();
        }
        ledger.save();
        return record.result();
    }

    private static void finishLanding(Ledger ledger) {
        RunRecord record = ledger.record();
        try (Stop stop = new Stop(Duration.ofHours(1))) {
            new Landing(ledger).afterTurn(stop);
            record.status = Status.SUCCEEDED;
        } catch (OutpostException e) {
            record.status = Status.FAILED;
            record.error = new RunRecord.Fault(e.code(), e.message(), e.remedy());
        }
    }

    /**
     * Programs on the host outlive an owner that is killed. One may still be creating the sandbox, or updating the
     * checkout; both name the run.
     */
    private static void awaitOrphans(RunRecord record) {
        boolean creating = record.allocated && !record.acquired && record.plan.placement() != Placement.HOST;
        if (!creating && !record.landing) {
            return;
        }
        String sign = creating ? record.sandboxName : Landing.reason(record.plan);
        CompletableFuture<?>[] exits = ProcessHandle.allProcesses()
                .filter(process -> process.info().commandLine().orElse("").contains(sign))
                .map(ProcessHandle::onExit)
                .toArray(CompletableFuture<?>[]::new);
        CompletableFuture.allOf(exits)
                .completeOnTimeout(null, TIME_FOR_ORPHANS.toSeconds(), TimeUnit.SECONDS)
                .join();
    }
}
