package dev.outpost.landing;

import dev.outpost.git.Branch;
import dev.outpost.git.Repository;
import dev.outpost.job.BranchMode;
import dev.outpost.state.Review;
import dev.outpost.state.RunRecord;
import dev.outpost.store.Chain;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Plan;
import java.util.List;
import java.util.Optional;

/** The branches {@code outpost/job-ID}, on which the user finds commits that did not land. */
public final class JobBranches {
    private final OwnedRun run;
    private final Repository repository;

    public JobBranches(OwnedRun run) {
        this.run = run;
        repository = run.repository();
    }

    /** For a run that is ending. */
    public void keepUnlanded(Gates gates, boolean landingStopped) {
        boolean forbidden = gates.forbidBranch();
        RunRecord record = run.record();
        Plan plan = run.plan();
        if (record.work().commits().isEmpty() || record.tip().equals(record.base())) {
            return;
        }
        if (plan.inRepository()) {
            run.note("The agent used your repository itself, so " + plan.target()
                    + " holds what it committed. It was at " + plan.ref("start") + ".");
        } else if (!forbidden
                && record.review() != Review.DISCARDED
                && (plan.mode() == BranchMode.Kind.INTEGRATE || landingStopped || record.review() == Review.HELD)) {
            keepCommits();
        }
    }

    void keepCommits() {
        Branch branch = of(run.id());
        String tip = run.record().tip();
        Optional<String> now = branch.tip();
        if (now.isEmpty() && !run.record().work().commits().isEmpty()) {
            branch.create(tip);
        } else if (now.isPresent() && !now.get().equals(tip) && repository.isAncestor(now.get(), tip)) {
            branch.fastForward(now.get(), tip, false, false);
        }
    }

    /** After a landing: those of the runs whose work this one took over, and its own if it has ended. */
    void deleteMerged() {
        RunRecord record = run.record();
        if (record.outcome().finishedAt() != null) {
            deleteOwn();
        }
        Chain chain = Chain.of(run);
        List<RunRecord> takenOver = chain.takenOver().runs();
        for (RunRecord earlier : chain.runs().subList(0, chain.runs().size() - 1)) {
            // The later agent may have amended those commits. The earlier run's own ref keeps them.
            boolean replaced = takenOver.contains(earlier) && earlier.leftover().recoveryRef() != null;
            of(earlier.id()).deleteIfAncestorOf(replaced ? earlier.tip() : record.tip());
        }
    }

    /** A branch that the user has checked out or committed to is theirs, and stays. */
    public void deleteOwn() {
        Branch branch = of(run.id());
        branch.deleteIfAncestorOf(run.record().tip());
        if (branch.tip()
                .filter(tip -> !repository.isAncestor(tip, run.record().tip()))
                .isPresent()) {
            run.note(run.plan().jobBranch(repository)
                    + " has later commits that are not the agent's. They stay on that branch.");
        }
    }

    private Branch of(String id) {
        return new Branch(repository, Plan.jobBranch(id, repository), Landing.reason(run.plan()));
    }
}
