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
import dev.outpost.store.RunRecord;
import dev.outpost.workspace.Collector;
import dev.outpost.workspace.Part;
import dev.outpost.workspace.Plan;
import dev.outpost.workspace.Snapshot;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Decides which branch moves where for work that is already safe in the run's refs. */
final class Landing {
    private final Ledger ledger;
    private final RunRecord record;
    private final Plan plan;
    private final Repository repository;
    /** Whether the user asks for it after the run, and so has seen what became of the branch and the files. */
    private boolean onRequest;

    private final @Nullable BiConsumer<String, String> check;
    private @Nullable String clash;

    /** For a process without the sandbox. It lands checked work only where no further check is due. */
    Landing(Ledger ledger) {
        this(ledger, null);
    }

    /** The check gets the branch's commit and its merge with the work, and throws unless that may land. */
    Landing(Ledger ledger, @Nullable BiConsumer<String, String> check) {
        this.check = check;
        this.ledger = ledger;
        record = ledger.record();
        plan = ledger.plan();
        repository = ledger.repository();
    }

    /** The reflog's words for a move. */
    static String reason(Plan plan) {
        return "outpost: run " + plan.id();
    }

    /** The commit of the user's branch whose merge with the work had a conflict, or did not pass. */
    @Nullable
    String clash() {
        return clash;
    }

    /** Lands the work of a run that has succeeded. */
    void afterTurn(Stop stop) {
        refuseRewrite();
        if (plan.inRepository()) {
            record.landed = record.tip();
            return;
        }
        locked(stop, () -> {
            record.landing = true;
            ledger.save();
            try {
                land(plan.target());
            } finally {
                record.landing = false;
            }
        });
    }

    /** Lands what a run kept. From a detached start, the target is the branch that is checked out now. */
    void later(boolean withUncommitted, Stop stop) {
        onRequest = true;
        if (withUncommitted) {
            commitUncommitted();
        }
        if (record.commits.isEmpty()) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "Run " + plan.id() + " has no commits to land.",
                    record.recoveryRef == null || plan.inCheckout()
                            ? "See what it did: outpost show " + plan.id()
                            : "To land its uncommitted files: outpost land --auto-commit " + plan.id());
        }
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
        locked(stop, () -> land(target));
        if (record.error != null && record.error.code().exitStatus() == ErrorCode.CONFLICT.exitStatus()) {
            record.status = Status.SUCCEEDED;
            record.error = null;
        }
    }

    private void commitUncommitted() {
        Snapshot work = record.collected.get("");
        if (plan.inCheckout()) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "Run " + plan.id() + " left its uncommitted files in your checkout.",
                    "Commit them there.");
        }
        if (work != null && !repository.changedPaths(work.head(), work.work()).isEmpty()) {
            ledger.collected(
                    new Collector(ledger.host(), plan).commitRest(record.collected, ledger.commitMessage()), true);
        }
    }

    private void locked(Stop stop, Runnable step) {
        Lock lock = stop.unlessStopped(() -> ledger.store().awaitLanding(repository));
        try (lock) {
            ledger.events().phase(Phase.LANDING);
            step.run();
        } catch (OutpostException e) {
            throw e.remedy().contains("git merge") || e.code() == ErrorCode.CHECK_FAILED
                    ? e
                    : new OutpostException(
                            e.code(),
                            e.message(),
                            e.remedy() + " To land the work then: outpost land " + plan.id(),
                            e.getCause());
        }
    }

    private void land(@Nullable String target) {
        String tip = record.tip();
        if (target == null) {
            keepOnJobBranch();
            if (!record.commits.isEmpty()) {
                ledger.note("HEAD was detached when the run started, so its commits went to "
                        + Plan.jobBranch(plan.id()) + ".");
            }
        } else {
            move(plan.root(), repository, target, tip, record.base());
            if (plan.mode() == BranchMode.Kind.INTEGRATE) {
                record.integratedInto = target;
            }
            deleteJobBranches(tip);
        }
        record.landed = tip;
        if (plan.inCheckout()) {
            landSubmodulesInPlace();
        }
    }

    /** The base is the commit of the agent's that the branch is expected to hold already. */
    private void move(Part part, Repository checkout, String name, String tip, String base) {
        Branch branch = branch(checkout, name);
        Optional<String> now = branch.tip();
        if (now.isEmpty() && (plan.mode() == BranchMode.Kind.NAMED || onRequest)) {
            branch.create(tip);
            return;
        }
        if (tip.equals(base)) {
            return;
        }
        String from = now.orElseThrow(() -> stopped("The branch " + name + " was deleted during the run."));
        String to = tip;
        if (!from.equals(base)) {
            String common = checkout.mergeBase(from, tip).orElse("");
            if (common.equals(tip)) {
                return;
            }
            if (!onRequest && !common.equals(base) && !checkout.isAncestor(base, from)) {
                throw stopped("The branch " + name
                        + " was rewritten during the run; a merge would bring back what it dropped.");
            }
            if (!onRequest && plan.mode() == BranchMode.Kind.NAMED) {
                throw stopped("The branch " + name + " got other commits during the run.");
            }
            clash = part.path().isEmpty() ? from : null;
            to = common.equals(from)
                    ? tip
                    : branch.merged(from, tip, "Merge branch '" + Plan.jobBranch(plan.id()) + "'");
            boolean checked = part.path().isEmpty() && !to.equals(tip) && requireCheck(from, to);
            clash = null;
            if (checked && !branch.tip().equals(now)) { // The user committed during the check.
                move(part, checkout, name, tip, base);
                return;
            }
        }
        if (plan.inCheckout() && !onRequest) {
            branch.moveInPlace(
                    from, to, requireNonNull(requireNonNull(part.before()).index()));
        } else {
            branch.fastForward(
                    from,
                    to,
                    plan.inCheckout()
                            && checkout.branch().orElse(Branch.DETACHED).equals(name));
        }
    }

    /** Returns whether a check ran. */
    private boolean requireCheck(String target, String merged) {
        if (onRequest || record.passed == null || target.equals(record.passedOn)) {
            return false;
        }
        if (check == null) {
            throw new OutpostException(
                    ErrorCode.UNCHECKED,
                    "The branch " + plan.target() + " has moved since the work passed its check.",
                    "Check the merge yourself.");
        }
        check.accept(target, merged);
        return true;
    }

    /** Those of the runs whose work this one has taken over, and its own if it has ended. */
    private void deleteJobBranches(String tip) {
        if (onRequest || record.finishedAt != null) {
            branch(repository, Plan.jobBranch(plan.id())).deleteIfAncestorOf(tip);
        }
        for (String earlier = record.resumes;
                earlier != null;
                earlier = ledger.store()
                        .read(earlier)
                        .map(before -> before.resumes)
                        .orElse(null)) {
            branch(repository, Plan.jobBranch(earlier)).deleteIfAncestorOf(tip);
        }
    }

    private void landSubmodulesInPlace() {
        for (Part part : plan.parts().subList(1, plan.parts().size())) {
            Snapshot work = record.collected.get(part.path());
            Repository submodule = part.open(ledger.host().environment());
            if (work != null && submodule.isAncestor(part.start(), work.tip())) {
                move(part, submodule, part.branch(), work.tip(), part.start());
            }
        }
    }

    /** Gives commits that did not land a branch, where the user will look for one. */
    void keepCommits(boolean landingStopped) {
        if (record.commits.isEmpty() || record.tip().equals(record.base())) {
            return;
        }
        if (plan.inRepository()) {
            ledger.note("The agent used your repository itself, so " + plan.target()
                    + " holds what it committed. It was at " + plan.ref("start") + ".");
        } else if (plan.mode() == BranchMode.Kind.INTEGRATE || landingStopped) {
            keepOnJobBranch();
        }
    }

    private void keepOnJobBranch() {
        Branch branch = branch(repository, Plan.jobBranch(plan.id()));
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

    private Branch branch(Repository checkout, String name) {
        return new Branch(checkout, name, reason(plan));
    }

    private static OutpostException stopped(String message) {
        return new OutpostException(ErrorCode.CONFLICT, message, "Look at it.");
    }
}
