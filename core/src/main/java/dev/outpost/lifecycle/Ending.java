package dev.outpost.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.outpost.cache.RunCache;
import dev.outpost.event.Phase;
import dev.outpost.io.HostFailures;
import dev.outpost.provider.Placement;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.store.RunRecord;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Ends a run, however it went. Each step is tried even if an earlier one failed, and the first failure is the run's. */
final class Ending {
    private final Ledger ledger;
    private final RunRecord record;
    private @Nullable OutpostException failure;

    private Ending(Ledger ledger, @Nullable OutpostException failure) {
        this.ledger = ledger;
        this.failure = failure;
        record = ledger.record();
    }

    /** Returns the result of a run that succeeded, and throws for any other. */
    static Result of(Ledger ledger, Allocation allocation, @Nullable OutpostException failure, List<RunCache> caches) {
        return new Ending(ledger, failure).end(allocation, caches);
    }

    /** The same for one step in a sandbox that stays open, and whose record therefore says that it is running. */
    static Result ofStep(Ledger ledger, Allocation allocation, @Nullable OutpostException failure) {
        return new Ending(ledger, failure).endStep(allocation);
    }

    private Result endStep(Allocation allocation) {
        allocation.expectVisitorsWork();
        if (record.uncollected) {
            attempt(allocation::collect);
        }
        tidy(() -> new Summary(ledger).describe(), "What is left could not be listed.");
        return outcome(record.copy());
    }

    private Result end(Allocation allocation, List<RunCache> caches) {
        allocation.expectVisitorsWork();
        if (record.uncollected) {
            allocation.quiesce();
            attempt(allocation::collect);
        }
        ledger.events().phase(Phase.CLOSING);
        if (record.uncollected) {
            allocation.keep();
            failure = keptForRecovery(ledger, requireNonNull(failure));
        } else {
            saveCaches(allocation, caches);
            allocation.beginRelease();
        }
        boolean landingStopped = failure != null && failure.code() == ErrorCode.CONFLICT;
        tidy(() -> new Landing(ledger).keepCommits(landingStopped), "The job branch could not be made.");
        tidy(() -> new Summary(ledger).settle(), "The run's refs could not be tidied.");
        if (!record.uncollected) {
            tidy(
                    () -> allocation.release(false),
                    "The sandbox could not be removed; `outpost recover " + record.id() + "` tries again.");
            tidy(() -> new Summary(ledger).inspectCheckout(), "Your checkout could not be inspected.");
        }
        record.finishedAt = Instant.now().toString();
        conclude(record);
        tidy(ledger::save, "The run's record could not be written.");
        return outcome(record);
    }

    /** Later runs get nothing that a run changed unless it succeeded. */
    private void saveCaches(Allocation allocation, List<RunCache> caches) {
        if (!caches.isEmpty() && failure == null) {
            allocation.quiesce();
            caches.forEach(cache -> tidy(() -> cache.save(allocation.guest()), "A cache was not saved."));
        }
    }

    private Result outcome(RunRecord shown) {
        conclude(shown);
        if (failure != null) {
            throw failure.withResult(shown.result());
        }
        return shown.result();
    }

    /** The same failure, saying where the work is. */
    static OutpostException keptForRecovery(Ledger ledger, OutpostException cause) {
        RunRecord record = ledger.record();
        String place = record.plan.placement() == Placement.REMOTE
                ? "the sandbox " + record.sandboxName
                : ledger.workspace().tree().toString();
        return new OutpostException(
                cause.code(),
                cause.message(),
                cause.remedy() + " The work is kept in " + place + ". To fetch it: outpost recover " + record.id(),
                cause.getCause());
    }

    private void conclude(RunRecord shown) {
        if (failure == null) {
            shown.status = Status.SUCCEEDED;
            return;
        }
        failure = ledger.secrets().mask(failure);
        shown.status = failure.code() == ErrorCode.CANCELLED ? Status.CANCELLED : Status.FAILED;
        shown.error = new RunRecord.Fault(failure.code(), failure.message(), failure.remedy());
    }

    /** A step without which the run has not succeeded. */
    private void attempt(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            OutpostException problem = HostFailures.from(e);
            if (failure == null) {
                failure = problem;
            } else if (!problem.message().equals(failure.message())) {
                ledger.note(problem.message());
            }
        }
    }

    /** A step whose failure leaves the work as safe as it was. */
    private void tidy(Runnable step, String consequence) {
        try {
            step.run();
        } catch (RuntimeException e) {
            ledger.note(consequence + " " + HostFailures.from(e).message());
        }
    }
}
