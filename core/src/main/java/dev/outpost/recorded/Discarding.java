package dev.outpost.recorded;

import static java.util.Objects.requireNonNull;

import dev.outpost.git.Branch;
import dev.outpost.git.Repository;
import dev.outpost.job.BranchMode;
import dev.outpost.landing.JobBranches;
import dev.outpost.landing.Landing;
import dev.outpost.landing.Leftovers;
import dev.outpost.lifecycle.Recovery;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.state.RunRecord;
import dev.outpost.store.Chain;
import dev.outpost.store.Heir;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Plan;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Marks a run's work as unwanted, and removes its branch. The run's ref keeps the work until it is pruned. */
final class Discarding {
    private final OwnedRun run;
    private final Repository repository;
    private final Plan plan;

    Discarding(OwnedRun run) {
        this.run = run;
        repository = run.repository();
        plan = run.plan();
    }

    /** Doing it again finishes what a crash cut short. */
    Result discard() {
        refuseUnlessPossible();
        Recovery.removeStaleLocks(run);
        if (plan.mode() == BranchMode.Kind.NAMED) {
            discardFromNamedBranch();
        } else {
            mark(run);
        }
        for (RunRecord earlier : Chain.of(run).takenOver().runs()) {
            if (!earlier.id().equals(run.id()) && !earlier.isOnUsersBranch() && !earlier.isTipLanded()) {
                new TakeOver(run.host()).of(earlier.id(), event -> {}, (old, cancellation) -> mark(old));
            }
        }
        return run.record().result();
    }

    private void refuseUnlessPossible() {
        Recovery.requireEnded(run.record());
        Heir.of(run.store(), run.record()).ifPresent(heir -> {
            throw heir.refusal(run.id());
        });
        RunRecord now =
                new LaterChanges(run.host()).applyTo(List.of(run.record())).get(0);
        if (now.isOnUsersBranch() || plan.inPlace()) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "The work of run " + run.id() + " is "
                            + now.result()
                                    .deliveredTo()
                                    .map(branch -> "on " + branch)
                                    .orElse("in your checkout") + " already.",
                    "Undo it there with Git. To see it: ‹outpost diff " + run.id() + "›");
        }
    }

    /** The ref comes before the record says that the branch no longer holds the work, and both before any branch goes. */
    private static Result mark(OwnedRun owned) {
        owned.remember(RunRecord::discarded);
        new Leftovers(owned).settle();
        owned.update(UnaryOperator.identity());
        new JobBranches(owned).deleteOwn();
        owned.update(UnaryOperator.identity());
        return owned.record().result();
    }

    /** The branch goes back to where the run found it. One that the run made is deleted. */
    private void discardFromNamedBranch() {
        String name = plan.root().branch();
        Branch branch = new Branch(repository, name, "outpost: discard run " + run.id());
        run.hold(run.store().claim(repository, "the branch " + name, run.id()));
        run.hold(run.store().awaitLanding(repository));
        String work = run.record().copyOn(name).orElse(run.record().tip());
        // The user may have landed an earlier run there after this one had taken its work over.
        String floor = Chain.of(run).takenOver().runs().stream()
                .filter(earlier -> !earlier.id().equals(run.id()) && earlier.isTipLanded())
                .map(RunRecord::tipOnOwnBranch)
                .reduce(plan.base(), (older, newer) -> newer);
        Optional<String> tip = branch.tip()
                .filter(commit -> !work.equals(floor)
                        && repository.resolve(work).isPresent()
                        && repository.isAncestor(work, commit));
        boolean othersToo = tip.isPresent()
                && (!tip.get().equals(work)
                        || run.record()
                                .copyOn(name)
                                .filter(copy -> !requireNonNull(
                                                run.record().landing().copies().get(name))
                                        .onto()
                                        .equals(floor))
                                .isPresent());
        if (othersToo || (tip.isPresent() && branch.isInUse())) {
            throw new OutpostException(
                    ErrorCode.CONFLICT,
                    "The branch " + name
                            + (othersToo
                                    ? " has other commits beside those of run " + run.id() + "."
                                    : " is checked out."),
                    othersToo
                            ? "Discard any later run on it first, or take the commits off it with Git."
                            : "Switch to another branch first.");
        }
        mark(run);
        if (tip.isPresent() && branch.madeBy().equals(Optional.of(Landing.reason(plan)))) {
            branch.deleteIfAncestorOf(work);
        } else {
            tip.ifPresent(commit -> branch.moveBack(commit, floor));
        }
    }
}
