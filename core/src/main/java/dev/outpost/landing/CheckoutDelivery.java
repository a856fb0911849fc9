package dev.outpost.landing;

import static java.util.Objects.requireNonNull;

import dev.outpost.git.CheckoutUpdate;
import dev.outpost.git.Names;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.state.RunRecord;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Part;
import dev.outpost.workspace.Plan;
import dev.outpost.workspace.Snapshot;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Lands a run that worked on a copy of the checkout. It verifies every submodule's update and the parent's before it makes any. */
final class CheckoutDelivery {
    private final OwnedRun run;
    private final RunRecord record;
    private final Plan plan;
    private final Merging merging;
    private final Runnable beforeChange;

    CheckoutDelivery(OwnedRun run, Merging merging, Runnable beforeChange) {
        this.beforeChange = beforeChange;
        this.run = run;
        this.merging = merging;
        record = run.record();
        plan = run.plan();
    }

    /** Returns the plan with what the checkout has now got. Set {@code again} if a crash cut an earlier attempt short. */
    Plan deliver(boolean again) {
        Merging.Move move = merging.of(plan.root(), plan.root().branch(), record.base(), record.tip());
        boolean onlyCommits = plan.root().given().equals(record.base())
                && !again
                && plan.parts().size() == 1
                && ignored(plan.root()).isEmpty();
        // If the user has switched branch, their files are no longer that branch's.
        if (record.work().uncommitted() == null
                && (onlyCommits || !move.branch().isCheckedOut())) {
            fastForward(move, again);
        } else {
            List<CheckoutUpdate> updates = new ArrayList<>();
            for (Part part : plan.parts()) {
                if (part.path().isEmpty()) {
                    updates.add(prepareRoot(move, again));
                } else if (lands(part)) {
                    updates.add(prepare(
                            part,
                            merging.of(
                                    part,
                                    part.branch(),
                                    record.base(part),
                                    work(part).tip()),
                            again));
                }
            }
            beforeChange.run();
            updates.forEach(CheckoutUpdate::apply);
        }
        return plan.withParts(plan.parts().stream().map(this::delivered).toList());
    }

    private void fastForward(Merging.Move move, boolean again) {
        if (!move.from().equals(move.to())) {
            beforeChange.run();
            move.branch().fastForward(move.from(), move.to(), false, again);
        }
    }

    /** A submodule that the agent removed, or moved to an unrelated commit, stays as it is, as after a pull. */
    private boolean lands(Part part) {
        return record.work().parts().containsKey(part.path())
                && (part.path().isEmpty()
                        || run.open(part)
                                .isAncestor(record.base(part), work(part).tip()));
    }

    /** The user has nothing to commit or stash if the changes in the way are committed. Only a merge can join those. */
    private CheckoutUpdate prepareRoot(Merging.Move move, boolean again) {
        Part root = plan.root();
        try {
            return prepare(root, move, again);
        } catch (OutpostException e) {
            List<String> paths = new ArrayList<>(root.uncommitted(run.repository(), work(root)));
            paths.retainAll(new HashSet<>(run.repository().changedPaths(record.base(), move.from())));
            if (e.code() != ErrorCode.CONFLICT || paths.isEmpty()) {
                throw e;
            }
            throw new OutpostException(
                    ErrorCode.CONFLICT,
                    "Your new commits on " + root.branch() + " change files that the agent left uncommitted: "
                            + Names.few(paths) + ".",
                    "Commit and merge those files: ‹outpost land --auto-commit " + run.id() + "›");
        }
    }

    private CheckoutUpdate prepare(Part part, Merging.Move move, boolean again) {
        Snapshot before = requireNonNull(part.before());
        Snapshot work = work(part);
        Set<String> ignored = ignored(part);
        return move.branch()
                .prepare(
                        move.from(),
                        move.to(),
                        new CheckoutUpdate.Work(
                                plan.id(),
                                before.head(),
                                before.work(),
                                requireNonNull(before.index()),
                                part.given(),
                                work.tip(),
                                work.files(),
                                path -> ignored.contains(Names.quoted(path))),
                        again);
    }

    /** The next turn's changes are measured against these files, so a ref keeps them. */
    private Part delivered(Part part) {
        if (!lands(part)) {
            return part;
        }
        String files = work(part).files();
        if (!files.equals(work(part).tip())) {
            run.open(part).updateRefs(List.of("update " + plan.ref("delivered") + " " + files));
        }
        return part.withDelivered(files);
    }

    private Set<String> ignored(Part part) {
        return Set.copyOf(Objects.requireNonNullElse(work(part).ignored(), List.of()));
    }

    private Snapshot work(Part part) {
        return requireNonNull(record.work().parts().get(part.path()));
    }
}
