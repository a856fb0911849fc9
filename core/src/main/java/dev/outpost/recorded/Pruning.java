package dev.outpost.recorded;

import dev.outpost.git.Branch;
import dev.outpost.git.Repository;
import dev.outpost.lifecycle.Recovery;
import dev.outpost.provider.Host;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Status;
import dev.outpost.run.Retention;
import dev.outpost.sandbox.Allocation;
import dev.outpost.state.Review;
import dev.outpost.state.RunRecord;
import dev.outpost.store.ExposedCheckouts;
import dev.outpost.store.Heir;
import dev.outpost.store.OwnedRun;
import dev.outpost.store.RunStore;
import dev.outpost.workspace.Part;
import dev.outpost.workspace.Plan;
import dev.outpost.workspace.Snapshot;
import dev.outpost.workspace.Workspace;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;

/** Decides whether a run may be given up, and deletes what it left. */
final class Pruning {
    private final Host host;
    private final RunRecord record;
    private final Plan plan;
    private final Retention retention;

    Pruning(Host host, RunRecord record, Retention retention) {
        this.host = host;
        this.record = record;
        this.retention = retention;
        plan = record.plan();
    }

    boolean isDue() {
        Instant ended = Instant.parse(
                record.outcome().finishedAt() == null
                        ? record.identity().startedAt()
                        : record.outcome().finishedAt());
        if (record.status() == Status.RUNNING
                || (!record.needsRecovery() && new ExposedCheckouts(host).awaitsUser(plan.id()))
                || Duration.between(ended, Instant.now()).compareTo(retention.age()) < 0) {
            return false;
        }
        return retention.includesUnlanded()
                || !(record.needsRecovery()
                        || record.leftover().changedPendingEdits()
                        || (record.review() != Review.DISCARDED && holdsUnlandedWork() && !isSuperseded()));
    }

    private boolean isSuperseded() {
        try {
            return Heir.of(new RunStore(host), record).filter(Heir::delivered).isPresent();
        } catch (OutpostException damaged) {
            return false;
        }
    }

    /** Unless this run delivered the work that it took over, the earlier run answers for that work again. */
    private void leaveChain() {
        String earlier = record.identity().resumes();
        boolean delivered =
                record.landing().landed() != null || (!record.work().commits().isEmpty() && !holdsUnlandedWork());
        if (earlier != null && !delivered && Files.isDirectory(new RunStore(host).directory(earlier))) {
            OwnedRun.takeOver(host, earlier, event -> {}).ifPresent(run -> {
                try (run) {
                    if (plan.id().equals(run.record().leftover().continuedBy())) {
                        run.update(old -> old.continuedBy(record.leftover().continuedBy()));
                    }
                }
            });
        }
    }

    /** Work that the user merged by hand has landed too. A repository that is out of reach may hold anything. */
    private boolean holdsUnlandedWork() {
        Snapshot work = record.work().parts().get("");
        return record.leftover().recoveryRef() != null
                && work != null
                && open(plan.root())
                        .filter(repository -> isOnAUsersBranch(repository, work.work()))
                        .isEmpty();
    }

    /** The provider is asked for only if a sandbox was kept. */
    void prune(OwnedRun run, Supplier<SandboxProvider> provider) {
        if (record.sandbox().mayExist()) {
            Allocation.leftBehind(run, provider.get()).remove();
        }
        if (plan.parts().stream().allMatch(part -> open(part).isPresent())) {
            Recovery.removeStaleLocks(run);
        }
        new Workspace(host, plan).delete();
        leaveChain();
        new ExposedCheckouts(host).end(plan.id());
        for (Part part : plan.parts()) {
            open(part).ifPresent(repository -> deleteRefs(part, repository));
        }
        if (!new ExposedCheckouts(host).awaitsUser(plan.id())) {
            run.store().delete(plan.id());
        }
    }

    private void deleteRefs(Part part, Repository repository) {
        Snapshot work = record.work().parts().get(part.path());
        // A commit that landed in the parent may name a submodule's commit that only this ref keeps.
        boolean needed = !part.path().isEmpty()
                && work != null
                && record.landing().landed() != null
                && !work.tip().equals(part.start())
                && !isOnAUsersBranch(repository, work.tip());
        repository.updateRefs(Plan.REFS.stream()
                .filter(name -> !(needed && name.equals("work")))
                .map(name -> "delete " + plan.ref(name))
                .toList());
        // The job branch of a run that succeeded from a detached HEAD is its result, and the user's to delete.
        if (part.path().isEmpty()
                && (record.status() != Status.SUCCEEDED
                        || record.review() == Review.HELD
                        || isOnAUsersBranch(repository, record.tip()))) {
            new Branch(repository, plan.jobBranch(repository), "").deleteIfAncestorOf(record.tip());
        }
    }

    private static boolean isOnAUsersBranch(Repository repository, String commit) {
        return repository.resolve(commit).isPresent()
                && repository
                        .git()
                        .text(
                                "for-each-ref",
                                "--contains=" + commit,
                                "--format=%(refname)",
                                "refs/heads",
                                "refs/remotes")
                        .lines()
                        .anyMatch(ref -> !Plan.isJobBranch(ref));
    }

    private Optional<Repository> open(Part part) {
        try {
            return Optional.of(part.open(host.environment()));
        } catch (OutpostException gone) {
            return Optional.empty();
        }
    }
}
