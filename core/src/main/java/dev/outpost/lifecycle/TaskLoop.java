package dev.outpost.lifecycle;

import dev.outpost.document.Option;
import dev.outpost.io.Cancellation;
import dev.outpost.job.BranchMode;
import dev.outpost.job.Task;
import dev.outpost.landing.Gates;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.state.RunRecord;
import dev.outpost.store.OwnedRun;
import dev.outpost.turn.Interaction;
import java.util.Optional;

/** One task from its brief until its result has passed the gates and landed, with the further turns that they call for. */
record TaskLoop(Session session, Task task, Turns turns, Goal goal, Start start) {
    /** Where the task stands when the loop begins. */
    enum Start {
        NEW,
        /** A group goes on with an interrupted member, which keeps the retries that it had left. */
        INTERRUPTED,
        /** The user asked for an earlier run to carry on, so work that is refused again goes back to the agent at least once. */
        RESUMED
    }

    /** What becomes of work that passes. */
    enum Goal {
        /** It is delivered or held, and no task follows. */
        LAND_AND_END,
        LAND,
        /** A speculation's candidate passes every gate and stays on its own branch. */
        PASS,
        /** A turn in an open sandbox is judged only by its own task's gates, and lands when the caller asks. */
        KEEP
    }

    private static final String CONFLICTS =
            "That merge has conflicts. Resolve them, keeping what both sides intend, and commit the merge.";

    void run(Cancellation cancellation) {
        OwnedRun run = session.run();
        if (start == Start.NEW) {
            run.remember(record -> record.with(record.task().reopened().retried(0)));
        }
        int least = !firstTurn(cancellation) && start == Start.RESUMED ? 1 : 0;
        int retries = turns.interaction().isUnattended()
                ? Math.max(least, task.document().count(Option.RETRIES))
                : 0;
        while (true) {
            Gates gates = goal == Goal.KEEP ? session.gates(task.document()).ofEachTurn() : session.gates();
            boolean oneTask = goal == Goal.LAND_AND_END || goal == Goal.PASS;
            session.collect(oneTask && !gates.needSandbox() && retries == 0);
            try {
                if (goal == Goal.PASS || goal == Goal.KEEP) {
                    session.admit(gates, () -> gates.admitWork(cancellation));
                } else {
                    session.deliver(gates, cancellation);
                }
                return;
            } catch (OutpostException failure) {
                int used = run.record().task().retriesUsed();
                Optional<String> feedback = gates.feedbackOn(failure);
                boolean conflict =
                        failure.code() == ErrorCode.CONFLICT && refusedMerge().isPresent();
                if (used >= retries || (feedback.isEmpty() && !conflict)) {
                    throw failure;
                }
                run.remember(record -> record.with(record.task().retried(used + 1)));
                String reason = conflict
                        ? "The merge has a conflict."
                        : failure.code().isFromGuard() ? failure.message() : "The work did not pass.";
                run.events().notice(reason + " The agent gets another turn (" + (used + 1) + " of " + retries + ").");
                String news = refusedMerge()
                        .map(commit -> merge(commit, cancellation))
                        .orElse("");
                turns.take(Interaction.Opening.FOLLOW_UP, (news + " " + feedback.orElse("")).strip(), cancellation);
            }
        }
    }

    /** Returns false if an earlier run's agent has finished the task, and none is needed yet. */
    private boolean firstTurn(Cancellation cancellation) {
        RunRecord record = session.run().record();
        String news = session.takeInheritedMerge()
                .map(commit -> merge(commit, cancellation))
                .orElse("");
        if (!record.task().done()) {
            turns.take(
                    start == Start.NEW ? Interaction.Opening.BRIEF : Interaction.Opening.CARRY_ON, news, cancellation);
        } else if (news.endsWith(CONFLICTS)) {
            turns.take(Interaction.Opening.FOLLOW_UP, news, cancellation);
        } else {
            turns.interaction().close();
            session.expectWork();
            session.finishCommits(cancellation);
            return false;
        }
        return true;
    }

    /** The commit of the user's branch to merge before another turn. No merge starts among the user's staged and pending edits. */
    private Optional<String> refusedMerge() {
        RunRecord record = session.run().record();
        return Optional.ofNullable(record.landing().refusedMerge())
                .filter(commit -> record.plan().mode() != BranchMode.Kind.CURRENT);
    }

    /** Merges it in the workspace, and returns what to tell the agent. */
    private String merge(String commit, Cancellation cancellation) {
        boolean conflicts = session.mergeTarget(commit, cancellation);
        String target = session.run().plan().target();
        if (conflicts) {
            session.run()
                    .events()
                    .notice("The new commits on " + target + " were merged in the workspace, with conflicts.");
        }
        return "The branch " + target + " has new commits, and they were merged into yours."
                + (conflicts ? " " + CONFLICTS : "");
    }
}
