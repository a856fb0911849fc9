package dev.outpost.landing;

import dev.outpost.git.Branch;
import dev.outpost.git.Repository;
import dev.outpost.io.Scripts;
import dev.outpost.job.BranchMode;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.state.RunRecord;
import dev.outpost.store.Chain;
import dev.outpost.store.OwnedRun;
import java.util.Optional;

/** Finds the user's branch for which an earlier run's work was meant. */
public final class UsersBranch {
    private UsersBranch() {}

    /**
     * The one that was checked out when the run began, or after a detached start the one that is now. If the former is gone, the
     * latter takes its place only if it has the run's starting commit, as after a renaming or a merge.
     */
    public static Optional<String> of(RunRecord record, Repository repository) {
        String meant = record.usersBranch()
                .filter(branch -> !branch.equals(Branch.DETACHED))
                .orElse(null);
        if (meant == null) {
            return repository.branch();
        }
        if (repository.resolve("refs/heads/" + meant).isPresent()) {
            return Optional.of(meant);
        }
        String base = record.plan().base();
        if (repository
                .resolve("HEAD")
                .filter(head -> repository.isAncestor(base, head))
                .isEmpty()) {
            throw new OutpostException(
                    ErrorCode.CONFLICT,
                    "Run " + record.id() + " started from " + meant
                            + ", which is gone. Its work would bring back that branch's commits.",
                    "Make the branch again: git branch " + Scripts.quote(meant) + " " + base.substring(0, 12));
        }
        return repository.branch();
    }

    /** The commit below all of the work. A named branch may have had commits before the run, and they count as part of it. */
    public static String startOfWork(OwnedRun run) {
        RunRecord record = run.record();
        String base = Chain.of(run).base();
        return record.usersBranch()
                .filter(branch -> record.plan().mode() == BranchMode.Kind.NAMED)
                .flatMap(branch -> run.repository().resolve("refs/heads/" + branch))
                .flatMap(tip -> run.repository().mergeBase(tip, base))
                .orElse(base);
    }
}
