package dev.outpost.lifecycle;

import dev.outpost.document.Option;
import dev.outpost.git.Repository;
import dev.outpost.io.Cancellation;
import dev.outpost.job.BranchMode;
import dev.outpost.job.SandboxOptions;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.sandbox.Resource;
import dev.outpost.state.Identity;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Copies;
import dev.outpost.workspace.Origin;
import dev.outpost.workspace.Plan;
import dev.outpost.workspace.Planner;
import java.util.List;

/** What a run's sandbox is made from. Working it out refuses what cannot work, and allocates nothing. */
record Preparation(Host host, Features features, SandboxOptions options, Features.Use use) {
    /** The parts that depend on the state of the checkout, and are worked out again after a wait. */
    record Parts(Copies copies, List<Resource> resources) {}

    Parts partsFor(Repository repository, Plan plan) {
        return new Parts(
                Copies.checked(repository, plan, options.document().texts(Option.COPY)),
                features.resources(host, options, plan, use));
    }

    Preparation completed(OwnedRun run, Cancellation cancellation) {
        SandboxOptions whole = features.complete(run, options, cancellation);
        return whole.equals(options) ? this : new Preparation(host, features, whole, use);
    }

    /** The plan of a run that has waited for its start. Unless it has work to go on with, it starts from its branch as that is now. */
    Plan caughtUp(OwnedRun run) {
        Plan plan = run.plan();
        String target = plan.target();
        if (!run.record().work().parts().isEmpty()
                || run.record().identity().role() == Identity.Role.CANDIDATE
                || plan.mode() == BranchMode.Kind.NAMED
                || target == null) {
            return plan;
        }
        Repository repository = run.repository();
        Origin origin = plan.mode() == BranchMode.Kind.CURRENT
                ? null
                : new Origin(target, repository.resolve("refs/heads/" + target).orElse(plan.base()));
        Plan now = Planner.plan(run.id(), repository, options, origin, run::note);
        if (!target.equals(now.target())) {
            throw new OutpostException(
                    ErrorCode.CONFLICT,
                    "The run was meant for " + target + ", and the checkout has left that branch while the run waited.",
                    "Switch back, and start it: ‹outpost run --resume " + run.id() + "›");
        }
        return now;
    }
}
