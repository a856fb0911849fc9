package dev.outpost.landing;

import static java.util.Objects.requireNonNull;

import dev.outpost.git.Git;
import dev.outpost.git.Names;
import dev.outpost.git.Repository;
import dev.outpost.git.UserFiles;
import dev.outpost.state.Leftover;
import dev.outpost.state.Outcome;
import dev.outpost.state.RunRecord;
import dev.outpost.state.Step;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Part;
import dev.outpost.workspace.Plan;
import dev.outpost.workspace.Snapshot;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;

/** Works out what a run leaves behind: what did not land, and what the user should be told. */
public final class Leftovers {
    private final OwnedRun run;
    private final RunRecord record;
    private final Plan plan;
    private final List<Outcome.Note> notes = new ArrayList<>();
    private boolean keptUncommitted;
    private boolean changedPendingEdits;

    public Leftovers(OwnedRun run) {
        this.run = run;
        record = run.record();
        plan = run.plan();
    }

    /** Sets the recovery ref and the notes. Returns whether there is work that did not land. */
    public boolean describe() {
        boolean left = !record.work().parts().isEmpty() && !record.tip().equals(record.base());
        for (Part part : plan.parts()) {
            left |= record.work()
                    .of(part)
                    .map(work -> describe(part, run.open(part), work))
                    .orElse(false);
        }
        Leftover earlier = record.leftover();
        Leftover found = new Leftover(
                left ? plan.ref("work") : null,
                keptUncommitted,
                changedPendingEdits || earlier.changedPendingEdits(),
                earlier.continuedBy());
        run.remember(now -> now.leftoversListed(found, notes));
        return left;
    }

    /** The same for a run that is over. Its refs are deleted, unless they hold something that nothing else does. */
    public void settle() {
        boolean left = describe();
        boolean uncollected = record.nextStep() == Step.COLLECT;
        for (Part part : plan.parts()) {
            Snapshot work = record.work().of(part).orElse(null);
            boolean changed = work != null && !work.work().equals(part.start());
            // A submodule's commits are on no branch of its own, so only this ref keeps them.
            boolean keep = uncollected || (part.path().isEmpty() ? left : changed);
            List<String> refs = new ArrayList<>();
            refs.add(
                    keep && work != null
                            ? "update " + plan.ref("work") + " " + work.work()
                            : "delete " + plan.ref("work"));
            refs.add("delete " + plan.ref("merge"));
            if (!uncollected) {
                refs.add("delete " + plan.ref("inherited"));
            }
            if (!left && record.work().uncommitted() == null) {
                refs.add("delete " + plan.ref("delivered"));
            }
            if (!left && !uncollected) {
                refs.add("delete " + plan.ref("start"));
            }
            run.open(part).updateRefs(refs);
        }
    }

    /** Returns whether the part holds work besides its commits. */
    private boolean describe(Part part, Repository repository, Snapshot work) {
        String where = part.path().isEmpty() ? "" : " in the submodule " + part.path();
        List<String> uncommitted = part.uncommitted(repository, work);
        boolean delivered = work.work().equals(part.delivered());
        if (plan.inPlace() || part.delivered() != null) {
            notePendingEdits(part, repository, work, where);
        }
        if (part.path().isEmpty()) {
            keptUncommitted = !uncommitted.isEmpty() && !plan.inPlace() && !delivered;
        }
        if (!uncommitted.isEmpty()) {
            notes.add(new Outcome.Note(
                    Outcome.Note.Kind.UNCOMMITTED,
                    "Left uncommitted" + (delivered ? " in your checkout" : "") + where + ": "
                            + run.secrets().quote(Names.few(uncommitted)) + "."));
        }
        List<String> unsaved = Objects.requireNonNullElse(work.unsaved(), List.of());
        if (!unsaved.isEmpty()) {
            notes.add(new Outcome.Note(
                    Outcome.Note.Kind.UNCOMMITTED,
                    "Git could not read these" + where + ", so the work lacks them: "
                            + run.secrets()
                                    .quote(Names.few(
                                            unsaved.stream().map(Git::record).toList())) + "."));
        }
        if (work.extra()) {
            note("The agent also left other branches, stashes or nested repositories" + where + ". They are parents of "
                    + plan.ref("work") + ".");
        }
        if (!part.path().isEmpty()
                && !plan.inPlace()
                && part.delivered() == null
                && !work.tip().equals(part.start())) {
            note("There are new commits" + where + ". Check them out with: git submodule update --recursive");
        }
        return work.extra() || (!uncommitted.isEmpty() && !delivered);
    }

    private void notePendingEdits(Part part, Repository repository, Snapshot work, String where) {
        List<String> changed = new ArrayList<>();
        part.pending().ifPresent(pending -> {
            String files = Objects.requireNonNullElse(part.delivered(), work.work());
            String start = requireNonNull(part.before()).head();
            changed.addAll(part.byTheAgent(repository, repository.changedPaths(start, pending), files));
            if (!plan.inPlace()) {
                List<String> discarded = new ArrayList<>(changed);
                discarded.removeAll(new HashSet<>(repository.changedPaths(start, files)));
                changed.removeAll(new HashSet<>(discarded));
                if (!discarded.isEmpty()) {
                    note("The agent set aside your pending edits" + where + " (" + Names.few(discarded)
                            + "). They are still in your checkout.");
                }
            }
        });
        if (plan.inPlace() && part.before() != null && record.outcome().finishedAt() == null) {
            // The workspace's Git does not see the edits that the index hides.
            String visible = part.before().work();
            repository
                    .resolve(plan.ref("before"))
                    .ifPresent(all -> changed.addAll(UserFiles.changedSince(repository, visible, all)));
        }
        if (!changed.isEmpty()) {
            changedPendingEdits = true;
            note("The agent changed " + (plan.inPlace() ? "or discarded " : "") + "your pending edits" + where + " ("
                    + Names.few(changed) + "). They are saved as they were in " + plan.ref("before") + ".");
        }
    }

    private void note(String text) {
        notes.add(Outcome.Note.of(text));
    }
}
