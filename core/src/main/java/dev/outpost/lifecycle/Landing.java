package dev.outpost.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.outpost.event.Phase;
import dev.outpost.git.Branch;
import dev.outpost.git.Repository;
import dev.outpost.io.Lock;
import dev.outpost.job.BranchMode;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Status;
import dev.outpost.run.LandOptions;
import dev.outpost.store.ExposedCheckouts;
import dev.outpost.store.RunRecord;
import dev.outpost.workspace.Collector;
import dev.outpost.workspace.Part;
import dev.outpost.workspace.Plan;
import dev.outpost.workspace.Snapshot;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Brings work that is already safe in the run's refs to the user's branch, if it passes the {@link Gates}. */
final class Landing {
    private final Ledger ledger;
    private final RunRecord record;
    private final Plan plan;
    private final Repository repository;
    /** Whether the user asks for it after the run, and so has seen what became of the branch and the files. */
    private final boolean onRequest;

    private final Gates gates;
    private final Merging merging;

    /** For a process without the sandbox. It lands checked work only where no further check is due. */
    Landing(Ledger ledger) {
        this(ledger, null, null);
    }

    /** The check gets the branch's commit and its merges with the work, and throws unless those may land. */
    Landing(Ledger ledger, BiConsumer<String, List<String>> check) {
        this(ledger, check, null);
    }

    private Landing(Ledger ledger, @Nullable BiConsumer<String, List<String>> check, @Nullable LandOptions request) {
        this.ledger = ledger;
        record = ledger.record();
        plan = ledger.plan();
        repository = ledger.repository();
        onRequest = request != null;
        gates = new Gates(ledger, Objects.requireNonNullElseGet(request, LandOptions::defaults));
        merging = new Merging(ledger, gates, onRequest, check);
    }

    /** The reflog's words for a move. */
    static String reason(Plan plan) {
        return "outpost: run " + plan.id();
    }

    /** The commit of the user's branch whose merge with the work had a conflict, or did not pass. */
    @Nullable
    String clash() {
        return merging.clash();
    }

    /** Lands the work of a run that has succeeded, or finishes a landing that a crash cut short. */
    void afterTurn(Stop stop) {
        boolean again = record.landing;
        if (!again) {
            refuseRewrite();
            gates.admitWork();
        }
        if (plan.inRepository()) {
            record.landed = record.tip();
            return;
        }
        locked(stop, () -> {
            record.landing = true;
            ledger.save();
            try {
                land(plan.target(), again);
            } finally {
                record.landing = false;
            }
        });
    }

    /** Lands what a run kept. From a detached start, the target is the branch that is checked out now. */
    static void later(Ledger ledger, LandOptions options, Stop stop) {
        new Landing(ledger, null, options).later(options, stop);
    }

    private void later(LandOptions options, Stop stop) {
        ExposedCheckouts exposed = new ExposedCheckouts(ledger.host());
        boolean accepts = options.force() && exposed.awaitsUser(plan.id());
        if (options.autoCommit()) {
            commitUncommitted();
        }
        if (!record.commits.isEmpty() || (plan.copiesCheckout() && record.uncommitted != null)) {
            landOnRequest(stop);
        } else if (!accepts) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "Run " + plan.id() + " has no commits to land.",
                    record.recoveryRef == null || plan.inPlace()
                            ? "See what it did: outpost show " + plan.id()
                            : "To land its uncommitted files: outpost land --auto-commit " + plan.id());
        }
        if (accepts) {
            exposed.accept(plan.id());
            ledger.note("What it left in your checkout was accepted with --force.");
        }
    }

    private void landOnRequest(Stop stop) {
        String target = Optional.ofNullable(plan.target())
                .or(repository::branch)
                .orElseThrow(() -> new OutpostException(
                        ErrorCode.INVALID_INPUT,
                        "HEAD is detached.",
                        "Switch to the branch that should get the work."));
        if (plan.target() == null && record.integratedInto == null) {
            record.landed = null;
        }
        refuseRewrite();
        if (!record.tip().equals(record.landed) || plan.root().delivered() == null || record.keptUncommitted) {
            gates.admitWork();
            locked(stop, () -> land(target, false));
            gates.recordOverrides();
        }
        if (record.error != null && record.error.code().exitStatus() == ErrorCode.CONFLICT.exitStatus()) {
            record.status = Status.SUCCEEDED;
            record.error = null;
        }
    }

    private void commitUncommitted() {
        Snapshot work = record.collected.get("");
        if (plan.inPlace()) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "Run " + plan.id() + " left its uncommitted files in your checkout.",
                    "Commit them there.");
        }
        if (work == null || plan.root().uncommitted(repository, work).isEmpty()) {
            return;
        }
        if (record.hasCheck()) {
            gates.unchecked(
                    "The files that run " + plan.id() + " left uncommitted have not passed its check as a commit.");
        }
        boolean searched = new SecretGuard(ledger).search().isEmpty();
        ledger.collected(new Collector(ledger.host(), plan).commitRest(record.collected, ledger.commitMessage()), true);
        if (searched) {
            // The new commit holds no file that the search has not seen.
            record.searched = requireNonNull(record.collected.get("")).work();
        }
    }

    private void locked(Stop stop, Runnable step) {
        Lock lock = stop.unlessStopped(() -> ledger.store().awaitLanding(repository));
        try (lock) {
            ledger.events().phase(Phase.LANDING);
            step.run();
        } catch (OutpostException e) {
            throw e.remedy().contains("git merge")
                            || e.remedy().contains("outpost land")
                            || e.code() == ErrorCode.CHECK_FAILED
                    ? e
                    : new OutpostException(
                            e.code(),
                            e.message(),
                            e.remedy() + " To land the work then: outpost land " + plan.id(),
                            e.getCause());
        }
    }

    private void land(@Nullable String target, boolean again) {
        String tip = record.tip();
        if (target == null) {
            keepOnJobBranch();
            if (!record.commits.isEmpty()) {
                ledger.note("HEAD was detached when the run started, so its commits went to "
                        + Plan.jobBranch(plan.id()) + ".");
            }
        } else {
            if ((plan.mode() == BranchMode.Kind.NAMED || onRequest)
                    && branch(target).tip().isEmpty()) {
                branch(target).create(tip);
            }
            if (plan.copiesCheckout()) {
                new CheckoutDelivery(ledger, merging).deliver(again);
            } else {
                move(plan.root(), target, tip);
            }
            if (plan.mode() == BranchMode.Kind.INTEGRATE) {
                record.integratedInto = target;
            }
            deleteJobBranches(tip);
        }
        record.landed = tip;
        if (plan.inPlace()) {
            landSubmodulesInPlace();
        }
    }

    private void move(Part part, String name, String tip) {
        if (tip.equals(record.base(part))) {
            return;
        }
        Merging.Move move = merging.of(part, name, tip);
        if (move.from().equals(move.to())) {
            return;
        }
        if (plan.inPlace() && !onRequest) {
            move.branch()
                    .moveInPlace(
                            move.from(),
                            move.to(),
                            requireNonNull(requireNonNull(part.before()).index()));
        } else {
            move.branch()
                    .fastForward(
                            move.from(),
                            move.to(),
                            plan.inPlace() && move.branch().isCheckedOut());
        }
    }

    /** Those of the runs whose work this one has taken over, and its own if it has ended. */
    private void deleteJobBranches(String tip) {
        if (onRequest || record.finishedAt != null) {
            branch(Plan.jobBranch(plan.id())).deleteIfAncestorOf(tip);
        }
        for (String earlier = record.resumes;
                earlier != null;
                earlier = ledger.store()
                        .read(earlier)
                        .map(before -> before.resumes)
                        .orElse(null)) {
            branch(Plan.jobBranch(earlier)).deleteIfAncestorOf(tip);
        }
    }

    private void landSubmodulesInPlace() {
        for (Part part : plan.parts().subList(1, plan.parts().size())) {
            Snapshot work = record.collected.get(part.path());
            if (work != null && part.open(ledger.host().environment()).isAncestor(part.start(), work.tip())) {
                move(part, part.branch(), work.tip());
            }
        }
    }

    /** Gives commits that did not land a branch, where the user will look for one. Those with a secret get none to push. */
    void keepCommits(boolean landingStopped) {
        SecretGuard secrets = new SecretGuard(ledger);
        secrets.search();
        if (record.commits.isEmpty() || record.tip().equals(record.base())) {
            return;
        }
        List<RunRecord.Leak> leaks = secrets.deliveredLeaks();
        if (plan.inRepository()) {
            ledger.note("The agent used your repository itself, so " + plan.target()
                    + " holds what it committed. It was at " + plan.ref("start") + ".");
        } else if (leaks.isEmpty() && (plan.mode() == BranchMode.Kind.INTEGRATE || landingStopped)) {
            keepOnJobBranch();
        }
    }

    private void keepOnJobBranch() {
        Branch branch = branch(Plan.jobBranch(plan.id()));
        Optional<String> now = branch.tip();
        if (now.isEmpty() && !record.commits.isEmpty()) {
            branch.create(record.tip());
        } else if (now.isPresent()
                && !now.get().equals(record.tip())
                && repository.isAncestor(now.get(), record.tip())) {
            branch.fastForward(now.get(), record.tip(), false);
        }
    }

    private void refuseRewrite() {
        if (!repository.isAncestor(record.base(), record.tip())) {
            throw new OutpostException(
                    ErrorCode.HISTORY_REWRITTEN,
                    "The agent rewrote history: its result does not descend from "
                            + record.base().substring(0, 12) + ".",
                    "Pick what you want from it: git log " + plan.ref("work"));
        }
    }

    private Branch branch(String name) {
        return new Branch(repository, name, reason(plan));
    }
}
