package dev.outpost.group;

import dev.outpost.result.Result;
import dev.outpost.result.Verdict;
import dev.outpost.state.RunRecord;
import java.util.List;

/** Decides a member's verdict. A run that succeeded is not enough: a check may pass on the commit that it started from. */
final class Verdicts {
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
        return switch (run.status()) {
            case SUCCEEDED ->
                committedChange(run)
                                || last.work().uncommitted()
                                        != null // Files that went to the checkout, in current mode.
                                || attempts.stream().map(RunRecord::result).anyMatch(Verdicts::mergedChange)
                                || (answerIsWork && run.answer().isPresent() && !run.keptUncommitted())
                        ? Verdict.PASSED
                        : Verdict.NO_CHANGES;
            case FAILED -> Verdict.FAILED;
            case RUNNING, CANCELLED, ABANDONED -> Verdict.CANCELLED;
        };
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
