package dev.outpost.lifecycle;

import dev.outpost.git.Branch;
import dev.outpost.git.Quarantine;
import dev.outpost.git.Repository;
import dev.outpost.job.BranchMode;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.store.RunRecord;
import dev.outpost.workspace.Part;
import dev.outpost.workspace.Plan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Works out the commit that a branch must move to, and has a merge pass the gates. It moves nothing. */
final class Merging {
    private final Ledger ledger;
    private final RunRecord record;
    private final Plan plan;
    private final Gates gates;
    private final boolean onRequest;
    private final @Nullable BiConsumer<String, List<String>> check;
    private @Nullable String clash;

    /** A branch's commit now, and the one that holds the work too. */
    record Move(Branch branch, String from, String to) {}

    /**
     * For one landing.
     *
     * @param onRequest whether the user asks for it after the run, and so has seen what became of the branch
     * @param check gets the branch's commit and the commits to check, and throws unless all pass; absent without a sandbox
     */
    Merging(Ledger ledger, Gates gates, boolean onRequest, @Nullable BiConsumer<String, List<String>> check) {
        this.ledger = ledger;
        this.gates = gates;
        this.onRequest = onRequest;
        this.check = check;
        record = ledger.record();
        plan = ledger.plan();
    }

    /** The commit of the user's branch whose merge with the work had a conflict, or did not pass. */
    @Nullable
    String clash() {
        return clash;
    }

    /** The move that brings this tip of the agent's to the part's branch. */
    Move of(Part part, String name, String tip) {
        Repository checkout = part.open(ledger.host().environment());
        Branch branch = new Branch(checkout, name, Landing.reason(plan));
        String base = record.base(part);
        boolean root = part.path().isEmpty();
        String from = branch.tip().orElseThrow(() -> stopped("The branch " + name + " was deleted during the run."));
        if (from.equals(base)) {
            return new Move(branch, from, tip);
        }
        String common = tip.equals(base) ? tip : checkout.mergeBase(from, tip).orElse("");
        if (!common.equals(tip) && !onRequest) {
            if (!common.equals(base) && !checkout.isAncestor(base, from)) {
                throw stopped("The branch " + name
                        + " was rewritten during the run; a merge would bring back what it dropped.");
            }
            if (plan.mode() == BranchMode.Kind.NAMED) {
                throw stopped("The branch " + name + " got other commits during the run.");
            }
        }
        clash = root ? from : null;
        String to = common.equals(tip)
                ? from
                : common.equals(from)
                        ? tip
                        : pinned(
                                checkout,
                                List.of(from, tip),
                                writer -> branch.merged(
                                        writer, from, tip, "Merge branch '" + Plan.jobBranch(plan.id()) + "'"));
        gates.admitMerge(part, from, to);
        boolean checked = root && !to.equals(tip) && requireCheck(checkout, from, to);
        clash = null;
        // The user may have committed during the check.
        return checked && !branch.tip().equals(Optional.of(from)) ? of(part, name, tip) : new Move(branch, from, to);
    }

    /** Returns whether a check ran. */
    private boolean requireCheck(Repository checkout, String from, String to) {
        String files = record.uncommitted;
        boolean withFiles = files != null && !files.equals(plan.root().delivered());
        if (!record.hasCheck() || from.equals(record.passedOn) || (to.equals(from) && !withFiles)) {
            return false;
        }
        if (check == null) {
            gates.unchecked(
                    "The branch " + plan.target() + " has moved, and its merge with the work has not been checked.");
            return false;
        }
        List<String> commits = new ArrayList<>(to.equals(from) ? List.of() : List.of(to));
        if (files != null && withFiles) {
            List<String> paths = new ArrayList<>(checkout.changedPaths(record.tip(), files));
            paths.removeAll(new HashSet<>(checkout.changedPaths(record.tip(), to)));
            commits.add(pinned(
                    checkout,
                    List.of(to, files),
                    writer -> writer.commit(writer.overlay(to, files, paths), "Uncommitted work", to)));
        }
        check.accept(from, commits);
        return true;
    }

    /** Makes a commit, and gives it a ref, since a check can take long enough for any gc. */
    private String pinned(Repository checkout, List<String> known, Function<Repository, String> maker) {
        String commit = Quarantine.make(checkout, plan.id(), known, maker);
        checkout.updateRefs(List.of("update " + plan.ref("merge") + " " + commit));
        return commit;
    }

    private static OutpostException stopped(String message) {
        return new OutpostException(ErrorCode.CONFLICT, message, "Look at it.");
    }
}
