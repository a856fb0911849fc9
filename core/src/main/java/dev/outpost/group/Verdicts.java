package dev.outpost.group;

import dev.outpost.json.Fault;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.result.Verdict;
import dev.outpost.state.Review;
import dev.outpost.state.RunRecord;
import java.util.List;
import java.util.Set;

/** Decides a member's verdict. A run that succeeded is not enough: a check may pass on the commit that it started from. */
final class Verdicts {
    private static final Set<ErrorCode> PASSING_TROUBLES = Set.of(
            ErrorCode.USAGE_LIMIT,
            ErrorCode.MODEL_UNAVAILABLE,
            ErrorCode.UNCHECKED,
            ErrorCode.TRANSFER_FAILED,
            ErrorCode.HOST_FAILED,
            ErrorCode.OUT_OF_MEMORY,
            ErrorCode.SANDBOX_DISK_FULL);

    private Verdicts() {}

    /**
     * The verdict that follows from a member's runs, oldest first.
     *
     * @param answerIsWork whether a typed answer passes without any change
     */
    static Verdict of(List<RunRecord> attempts, boolean answerIsWork) {
        if (attempts.isEmpty()) {
            return Verdict.NOT_STARTED;
        }
        RunRecord last = attempts.get(attempts.size() - 1);
        Result run = last.result();
        // The user may have landed work that failed. An interrupted agent still has its task to finish.
        if (run.status() == Status.FAILED && isDelivered(run) && committedChange(run)) {
            return Verdict.PASSED;
        }
        return switch (run.status()) {
            case DISCARDED -> Verdict.DISCARDED;
            case SUCCEEDED, HELD ->
                committedChange(run)
                                || run.pushedTo().isPresent()
                                || last.work().uncommitted()
                                        != null // Files that went to the checkout, in current mode.
                                || attempts.stream().map(RunRecord::result).anyMatch(Verdicts::mergedChange)
                                || (answerIsWork && run.answer().isPresent() && !run.keptUncommitted())
                        ? Verdict.PASSED
                        : Verdict.NO_CHANGES;
            case FAILED -> Verdict.FAILED;
            case CANCELLED, ABANDONED -> Verdict.CANCELLED;
            case RUNNING, QUEUED, WAITING -> Verdict.RUNNING;
        };
    }

    /** Whether a run's outcome is its member's verdict. An engine that was down, or a limit, says nothing of the work. */
    static boolean isFinal(RunRecord record) {
        Fault error = record.outcome().error();
        return record.status() == Status.SUCCEEDED
                || record.review() == Review.DISCARDED
                || (record.status() == Status.FAILED
                        && error != null
                        && error.code().exitStatus() != ErrorCode.PROVIDER_UNAVAILABLE.exitStatus()
                        && !PASSING_TROUBLES.contains(error.code()));
    }

    /** Whether its commits are on a branch here or on a remote, and no push is left to do. */
    static boolean isDelivered(Result run) {
        return (run.deliveredTo().isPresent() || run.pushedTo().isPresent()) && !run.awaitsPush();
    }

    /** An empty commit is no change, and neither is one that a later commit undoes. */
    static boolean committedChange(Result run) {
        return run.diff().files() > 0;
    }

    /** The user may have landed an interrupted run's work, which leaves nothing for the run that takes over. */
    private static boolean mergedChange(Result run) {
        return run.integratedInto().isPresent() && committedChange(run);
    }
}
