package dev.outpost.landing;

import static java.util.Objects.requireNonNull;

import dev.outpost.event.Phase;
import dev.outpost.git.Branch;
import dev.outpost.git.Repository;
import dev.outpost.io.Cancellation;
import dev.outpost.io.HostFailures;
import dev.outpost.io.Lock;
import dev.outpost.job.BranchMode;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.state.LandingState;
import dev.outpost.state.Step;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Part;
import dev.outpost.workspace.Plan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;

/** Brings work that is already safe in the run's refs to a branch, if it passes the gates. One object makes one attempt. */
public final class Landing {
    private final OwnedRun run;
    private final Plan plan;
    private final Repository repository;
    private final Gates gates;
    private final LandingState.Intent intent;
    private final Cancellation cancellation;
    private final Merging merging;

    public Landing(OwnedRun run, Gates gates, LandingState.Intent intent, Cancellation cancellation) {
        this.run = run;
        this.gates = gates;
        this.intent = intent;
        this.cancellation = cancellation;
        plan = run.plan();
        repository = run.repository();
        merging = new Merging(run, gates, intent, cancellation);
    }

    /** The landing with which a run ends. */
    public static Landing afterTurn(OwnedRun run, Gates gates, Cancellation cancellation) {
        return new Landing(run, gates, LandingState.Intent.ofRun(run.plan().target()), cancellation);
    }

    /** The reflog's words for a move. */
    public static String reason(Plan plan) {
        return "outpost: run " + plan.id();
    }

    /** A commit with a merge of the work, and over that the agent's uncommitted files, as they would reach the checkout. */
    public static String withUncommitted(OwnedRun run, String merge, String files) {
        Repository checkout = run.repository();
        String tip = run.record().tip();
        List<String> paths = new ArrayList<>(checkout.changedPaths(tip, files));
        paths.removeAll(new HashSet<>(checkout.changedPaths(tip, merge)));
        return Merging.pinned(
                run,
                checkout,
                List.of(merge, files),
                writer -> writer.commit(writer.overlay(merge, files, paths), "Uncommitted work", merge));
    }

    /** Fails unless the work itself may land. */
    public void admit() {
        if (!repository.isAncestor(base(), run.record().tip())) {
            throw new OutpostException(
                    ErrorCode.HISTORY_REWRITTEN,
                    "The agent rewrote history: its result does not descend from " + base().substring(0, 12) + ".",
                    "Pick what you want from it: git log " + plan.ref("work"));
        }
        gates.admitWork(intent, cancellation);
    }

    /** Lands work that has been admitted, or finishes a landing that a crash cut short. */
    public void land() {
        if (plan.inRepository() && !intent.onRequest()) {
            run.remember(record -> record.landed(null));
            return;
        }
        Lock lock = cancellation.unlessStopped(() -> run.store().awaitLanding(repository));
        try (lock) {
            run.events().phase(Phase.LANDING);
            deliver(run.record().nextStep() == Step.FINISH_LANDING);
        } catch (RuntimeException e) {
            run.remember(record -> record.landingStopped(merging.refused()));
            throw withWayOn(HostFailures.from(e));
        }
        gates.noteOverrides();
    }

    private OutpostException withWayOn(OutpostException failure) {
        if (gates.objected(failure)) {
            return failure;
        }
        if (merging.refused() != null && failure.code() == ErrorCode.CONFLICT) {
            return plan.inPlace() || (plan.mode() == BranchMode.Kind.NAMED && isForOwnTarget()) || plan.target() == null
                    ? failure
                    : failure.withFurtherRemedy("Or let the agent resolve it: ‹outpost run --resume " + run.id() + "›");
        }
        return failure.advice().offers("outpost land")
                ? failure
                : failure.withFurtherRemedy("To land the work then: ‹outpost land " + run.id() + "›");
    }

    /** A branch that the run was not made for holds none of its work, and neither does its own after a landing elsewhere. */
    private String base() {
        String mergedInto = run.record().landing().integratedInto();
        return isForOwnTarget() && (mergedInto == null || mergedInto.equals(intent.target()))
                ? run.record().base()
                : plan.base();
    }

    private boolean isForOwnTarget() {
        return Objects.equals(intent.target(), plan.target());
    }

    private void deliver(boolean again) {
        String tip = isForOwnTarget() ? run.record().tip() : run.record().tipOnOwnBranch();
        String target = intent.target();
        Plan delivered = plan;
        if (target == null) {
            recordIntent();
            new JobBranches(run).keepCommits();
            if (!run.record().work().commits().isEmpty()) {
                run.note("HEAD was detached when the run started, so its commits went to " + plan.jobBranch(repository)
                        + ".");
            }
        } else {
            Branch branch = new Branch(repository, target, reason(plan));
            if ((plan.mode() == BranchMode.Kind.NAMED || intent.onRequest())
                    && branch.tip().isEmpty()) {
                gates.admitMove(new Gate.Move(plan.root(), target, plan.base(), tip, true), intent, cancellation);
                recordIntent();
                branch.create(intent.squash() || intent.sign() ? plan.base() : tip);
            }
            if (plan.copiesCheckout() && isForOwnTarget()) {
                delivered = new CheckoutDelivery(run, merging, this::recordIntent).deliver(again);
            } else {
                move(plan.root(), target, base(), tip, again);
            }
            if (plan.inPlace() && isForOwnTarget()) {
                moveSubmodules();
            }
            new JobBranches(run).deleteMerged();
        }
        boolean merged = plan.mode() == BranchMode.Kind.INTEGRATE || !isForOwnTarget();
        Plan next = delivered;
        run.remember(record -> record.with(next).landed(merged ? target : null));
    }

    /** Call this before the first change, and after the gates. Recovery finishes a landing that has got this far. */
    private void recordIntent() {
        run.update(record -> record.landingStarted(merging.intent()));
    }

    private void move(Part part, String name, String base, String tip, boolean again) {
        if (tip.equals(base)) {
            return;
        }
        Merging.Move move = merging.of(part, name, base, tip);
        if (move.from().equals(move.to())) {
            return;
        }
        recordIntent();
        if (plan.inPlace() && !intent.onRequest()) {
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
                            plan.inPlace() && isForOwnTarget() && move.branch().isCheckedOut(),
                            again);
        }
    }

    private void moveSubmodules() {
        for (Part part : plan.parts().subList(1, plan.parts().size())) {
            run.record()
                    .work()
                    .of(part)
                    .filter(work -> run.open(part).isAncestor(part.start(), work.tip()))
                    .ifPresent(work -> move(part, part.branch(), run.record().base(part), work.tip(), false));
        }
    }
}
