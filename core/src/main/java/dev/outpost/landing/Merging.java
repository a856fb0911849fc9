package dev.outpost.landing;

import dev.outpost.git.Branch;
import dev.outpost.git.Quarantine;
import dev.outpost.git.Repository;
import dev.outpost.io.Cancellation;
import dev.outpost.job.BranchMode;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.state.LandingState;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Part;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Works out the commit that a branch must move to, and has the gates judge it. It moves nothing. */
final class Merging {
    private final OwnedRun run;
    private final Gates gates;
    private final LandingState.Intent landing;
    private final Cancellation cancellation;
    private final Rewriting rewriting;
    private @Nullable String refused;

    /** A branch's commit now, and the one that holds the work too. */
    record Move(Branch branch, String from, String to) {}

    Merging(OwnedRun run, Gates gates, LandingState.Intent landing, Cancellation cancellation) {
        this.run = run;
        this.gates = gates;
        this.landing = landing;
        this.cancellation = cancellation;
        rewriting = new Rewriting(run, landing);
    }

    /** The commit of the user's branch whose merge with the work had a conflict, or did not pass. */
    @Nullable
    String refused() {
        return refused;
    }

    /** The landing, with all that recovery needs to finish it. */
    LandingState.Intent intent() {
        return landing.withMade(rewriting.made());
    }

    /** The move that brings the agent's tip to the part's branch, which is expected to hold the base. */
    Move of(Part part, String name, String base, String tip) {
        Repository checkout = run.open(part);
        Branch branch = new Branch(checkout, name, Landing.reason(run.plan()));
        boolean root = part.path().isEmpty();
        String from = branch.tip().orElseThrow(() -> stopped("The branch " + name + " was deleted during the run."));
        Optional<String> settled = root ? rewriting.settledMove(from) : Optional.empty();
        if (settled.isPresent()) {
            return new Move(branch, from, settled.get());
        }
        String common = from.equals(base)
                ? from
                : tip.equals(base) ? tip : checkout.mergeBase(from, tip).orElse("");
        Optional<String> missingBase = root ? rewriting.missingBase(from) : Optional.empty();
        if (!from.equals(base) && !common.equals(tip) && !landing.onRequest() && missingBase.isEmpty()) {
            if (!common.equals(base) && !checkout.isAncestor(base, from)) {
                throw stopped("The branch " + name
                        + " was rewritten during the run; a merge would bring back what it dropped.");
            }
            if (run.plan().mode() == BranchMode.Kind.NAMED) {
                throw stopped("The branch " + name + " got other commits during the run.");
            }
        }

        boolean ahead = common.equals(from) && missingBase.isEmpty();
        refused = root && !ahead ? from : null;
        String to;
        if (common.equals(tip)) {
            to = from;
        } else if (ahead && (!root || continuesFirstParents(checkout, name, from, tip))) {
            to = tip;
        } else {
            String message = "Merge branch '"
                    + (name.equals(part.branch()) ? run.plan().jobBranch(checkout) : part.branch()) + "'";
            to = pinned(run, checkout, List.of(from, tip), writer -> {
                // Git merges from the best common ancestor, so a commit with the branch's files gets that base as a
                // parent.
                String ours = missingBase
                        .map(start -> writer.commit(from + "^{tree}", message, from, start))
                        .orElse(from);
                return branch.merged(writer, ours, tip, message);
            });
        }
        gates.admitMove(new Gate.Move(part, name, from, to, ahead), landing, cancellation);
        refused = null;
        // The user may have committed while a gate was at work.
        if (gates.needSandbox() && !branch.tip().equals(Optional.of(from))) {
            return of(part, name, base, tip);
        }
        return new Move(branch, from, root && !to.equals(from) ? rewriting.apply(from, to) : to);
    }

    /** An agent that merged the user's branch has it as a second parent. A fast-forward would push it out of the main line. */
    private boolean continuesFirstParents(Repository checkout, String name, String from, String tip) {
        boolean ownBranch = run.plan().mode() == BranchMode.Kind.NAMED
                && name.equals(run.plan().target());
        if (ownBranch || run.record().work().commits().size() < 2) {
            return true;
        }
        return checkout.git()
                .text("rev-list", "--first-parent", "--parents", tip, "^" + from, "--")
                .lines()
                .map(line -> List.of(line.split(" ")))
                .anyMatch(commit -> commit.indexOf(from) == 1);
    }

    /** Makes a commit, and gives it a ref, since a check can take long enough for any gc. */
    static String pinned(OwnedRun run, Repository checkout, List<String> known, Function<Repository, String> maker) {
        String commit = Quarantine.make(checkout, run.id(), known, maker);
        checkout.updateRefs(List.of("update " + run.plan().ref("merge") + " " + commit));
        return commit;
    }

    private static OutpostException stopped(String message) {
        return new OutpostException(ErrorCode.CONFLICT, message, "Look at the branch's history with git log.");
    }
}
