package dev.outpost.lifecycle;

import dev.outpost.document.JobDocument;
import dev.outpost.git.Branch;
import dev.outpost.git.Repository;
import dev.outpost.io.FileTrees;
import dev.outpost.job.BranchMode;
import dev.outpost.job.SandboxOptions;
import dev.outpost.landing.Delivery;
import dev.outpost.provider.Host;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.sandbox.PreparedAgent;
import dev.outpost.state.Identity;
import dev.outpost.state.RunRecord;
import dev.outpost.state.SandboxState;
import dev.outpost.store.ExposedCheckouts;
import dev.outpost.store.OwnedRun;
import dev.outpost.store.RunSecrets;
import dev.outpost.store.RunStore;
import dev.outpost.workspace.Origin;
import dev.outpost.workspace.Plan;
import dev.outpost.workspace.Planner;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/** A request that has been checked and planned. Nothing is recorded before {@link #record}, and nothing is allocated at all. */
final class Beginning {
    private final Host host;
    private final Request request;
    private final Optional<Resumption> resumption;
    private final Repository repository;
    private final List<String> notes = new ArrayList<>();
    private final Plan plan;
    private final Preparation preparation;
    private final Preparation.Parts parts;
    private final Optional<Delivery> delivery;

    /** Refuses what cannot work. The agents are those of its one task, and none for a sandbox that stays open. */
    Beginning(Host host, Features features, Request request, List<PreparedAgent> agents) {
        this.host = host;
        this.request = request;
        SandboxOptions options = request.job().options();
        resumption = Optional.ofNullable(request.resumption());
        repository = Objects.requireNonNullElseGet(
                request.member().repository(), () -> ExposedCheckouts.open(host, options.repository()));
        Origin origin = resumption
                .flatMap(earlier -> earlier.origin(options.branchMode(), repository))
                .orElse(request.member().origin());
        Plan fresh = Planner.plan(RunStore.newId(), repository, options, origin, notes::add);
        plan = resumption.isEmpty() ? fresh : resumption.get().applyTo(fresh, repository);
        preparation = new Preparation(
                host, features, options, agents.isEmpty() ? new Features.Use.Open() : new Features.Use.Task(agents));
        parts = preparation.partsFor(repository, plan);
        delivery = features.delivery(host, options.document(), repository, plan, preparation.use());
    }

    /** Claims the branch, and writes the job and the record. The last step comes just before others can see that record. */
    Session record(Consumer<OwnedRun> lastStep) {
        JobDocument job = request.job().document();
        OwnedRun run =
                OwnedRun.draft(host, firstRecord(), request.job().options().listener());
        Session session = new Session(run, preparation, parts, request.member().score(), delivery);
        try {
            claim(run);
            notes.forEach(run::note);
            resumption.ifPresent(earlier -> earlier.enter(run, job));
            new RunSecrets(run).give(job, parts.copies().named());
            resumption.ifPresent(earlier -> earlier.takeWork(run));
            session.assign(
                    request.job().task(),
                    preparation.use() instanceof Features.Use.Task task
                            ? task.agents().get(0)
                            : null);
            if (request.member().role() == Identity.Role.LANDS) {
                delivery.ifPresent(due -> due.describe(run));
            }
            lastStep.accept(run);
            run.publish();
        } catch (RuntimeException e) {
            run.close();
            FileTrees.delete(run.store().directory(run.id()));
            throw e;
        }
        session.inheritMerge();
        resumption.ifPresent(earlier -> earlier.handOver(run.id()));
        return session;
    }

    private RunRecord firstRecord() {
        SandboxProvider provider = request.job().options().sandboxProvider();
        String startedOn = plan.mode() == BranchMode.Kind.NAMED
                ? resumption
                        .flatMap(earlier -> earlier.usersBranch(plan))
                        .or(repository::branch)
                        .orElse(null)
                : null;
        Identity identity = new Identity(
                Instant.now().toString(), "", request.member().role(), startedOn, request.resumedId(), List.of());
        return RunRecord.begun(
                        identity,
                        plan,
                        SandboxState.planned(provider.name(), provider.locate(host, SandboxState.nameFor(plan.id()))))
                .with(request.member().membership().names());
    }

    private void claim(OwnedRun run) {
        if (plan.mode() == BranchMode.Kind.CURRENT) {
            run.hold(run.store().claim(repository, "the checkout " + repository.root(), run.id()));
        }
        if (plan.mode() != BranchMode.Kind.INTEGRATE && !Branch.DETACHED.equals(plan.target())) {
            run.hold(run.store().claim(repository, "the branch " + plan.target(), run.id()));
        }
    }
}
