package dev.outpost.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.outpost.git.Names;
import dev.outpost.git.Repository;
import dev.outpost.git.UserFiles;
import dev.outpost.store.ExposedCheckouts;
import dev.outpost.store.RunRecord;
import dev.outpost.workspace.Part;
import dev.outpost.workspace.Plan;
import dev.outpost.workspace.Snapshot;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;

/** Works out what a run leaves behind: its commits, what did not land, and what the user should be told. */
final class Summary {
    private static final String UNCOMMITTED = "Left uncommitted";

    private final Ledger ledger;
    private final RunRecord record;
    private final Plan plan;

    Summary(Ledger ledger) {
        this.ledger = ledger;
        record = ledger.record();
        plan = ledger.plan();
    }

    /** Sets the recovery ref and the notes. */
    void describe() {
        boolean left = !record.collected.isEmpty() && !record.tip().equals(record.base());
        synchronized (ledger) {
            record.notes = record.notes.stream()
                    .filter(note -> !note.startsWith(UNCOMMITTED))
                    .toList();
        }
        for (Part part : plan.parts()) {
            Snapshot work = record.collected.get(part.path());
            Repository repository = part.open(ledger.host().environment());
            if (work != null) {
                left |= describe(part, repository, work);
            }
        }
        record.recoveryRef = left ? plan.ref("work") : null;
    }

    /** The same for a run that is over, whose refs are deleted unless they hold something of their own. */
    void settle() {
        describe();
        boolean left = record.recoveryRef != null;
        for (Part part : plan.parts()) {
            Snapshot work = record.collected.get(part.path());
            boolean changed = work != null && !work.work().equals(part.start());
            // A submodule's commits are on no branch of its own, so only this ref keeps them.
            boolean keep = record.uncollected || (part.path().isEmpty() ? left : changed);
            List<String> refs = new ArrayList<>();
            refs.add(
                    keep && work != null
                            ? "update " + plan.ref("work") + " " + work.work()
                            : "delete " + plan.ref("work"));
            refs.add("delete " + plan.ref("merge"));
            if (!record.uncollected) {
                refs.add("delete " + plan.ref("inherited"));
            }
            if (!left && record.uncommitted == null) {
                refs.add("delete " + plan.ref("delivered"));
            }
            if (!left && !record.uncollected) {
                refs.add("delete " + plan.ref("start"));
            }
            part.open(ledger.host().environment()).updateRefs(refs);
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
            record.keptUncommitted = !uncommitted.isEmpty() && !plan.inPlace() && !delivered;
        }
        if (!uncommitted.isEmpty()) {
            ledger.note(
                    UNCOMMITTED + (delivered ? " in your checkout" : "") + where + ": " + Names.few(uncommitted) + ".");
        }
        if (work.extra()) {
            ledger.note("The agent also left other branches, stashes or nested repositories" + where
                    + ". They are parents of " + plan.ref("work") + ".");
        }
        if (!part.path().isEmpty()
                && !plan.inPlace()
                && part.delivered() == null
                && !work.tip().equals(part.start())) {
            ledger.note("There are new commits" + where + ". Check them out with: git submodule update --recursive");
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
                    ledger.note("The agent set aside your pending edits" + where + " (" + Names.few(discarded)
                            + "). They are still in your checkout.");
                }
            }
        });
        if (plan.inPlace() && part.before() != null && record.finishedAt == null) {
            // The workspace's Git does not see the edits that the index hides.
            String visible = part.before().work();
            repository
                    .resolve(plan.ref("before"))
                    .ifPresent(all -> changed.addAll(UserFiles.changedSince(repository, visible, all)));
        }
        if (!changed.isEmpty()) {
            record.changedPendingEdits = true;
            ledger.note("The agent changed " + (plan.inPlace() ? "or discarded " : "") + "your pending edits" + where
                    + " (" + Names.few(changed) + "). They are saved as they were in " + plan.ref("before") + ".");
        }
    }

    /** Notes what an agent in place left in the checkout that is not to be trusted. The agent must be gone. */
    void inspectCheckout() {
        if (plan.inPlace()) {
            new ExposedCheckouts(ledger.host()).end(plan.id()).forEach(ledger::note);
        }
    }
}
