package dev.outpost.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.outpost.document.JobDocument;
import dev.outpost.event.Phase;
import dev.outpost.io.Cancellation;
import dev.outpost.io.HostFailures;
import dev.outpost.landing.Gates;
import dev.outpost.landing.JobBranches;
import dev.outpost.landing.Landing;
import dev.outpost.landing.Leftovers;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.sandbox.Allocation;
import dev.outpost.sandbox.CollectedWork;
import dev.outpost.sandbox.Resource;
import dev.outpost.settings.StoredJob;
import dev.outpost.state.Identity;
import dev.outpost.state.LandingState;
import dev.outpost.state.RunRecord;
import dev.outpost.state.Step;
import dev.outpost.store.ExposedCheckouts;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Collector;
import dev.outpost.workspace.CommitMarks;
import dev.outpost.workspace.Plan;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Takes the steps that a run's record says are due, for its owner and for recovery alike. Each step is tried even if an earlier
 * one failed, and the first failure is the run's.
 */
final class Ending {
    private final OwnedRun run;
    private final Allocation allocation;
    private final Features features;
    private @Nullable OutpostException failure;

    Ending(OwnedRun run, Allocation allocation, Features features, @Nullable OutpostException failure) {
        this.run = run;
        this.allocation = allocation;
        this.features = features;
        this.failure = failure;
    }

    /** Returns the result of a run that succeeded, and throws for any other. The supplier says why it was stopped, if it was. */
    Result ofRun(Supplier<Optional<OutpostException>> stopped) {
        allocation.resources().forEach(Resource::stop);
        collect();
        // When a machine shuts down, the agent or its engine may end a moment before this process is told to.
        Optional<OutpostException> shutdown = stopped.get().filter(why -> why.code() == ErrorCode.INTERRUPTED);
        if (failure != null && shutdown.isPresent() && Status.after(failure) == Status.FAILED) {
            run.note(failure.message());
            failure = shutdown.get();
        }
        run.events().phase(Phase.CLOSING);
        if (isDue(Step.COLLECT)) {
            failure = keptForRecovery();
        } else if (failure == null) {
            allocation.saveResources(this::tidy);
        } else {
            sayWhereTheWorkIs();
        }
        cleanUp(release -> {
            try {
                release.run();
            } catch (RuntimeException e) {
                run.remember(record -> record.notRemoved(HostFailures.from(e)));
            }
        });
        failure = failure == null ? null : run.secrets().mask(failure);
        run.remember(record -> record.judged(failure).finished(Instant.now()));
        tidy(() -> run.update(UnaryOperator.identity()), "The run's record could not be written.");
        run.announceEnd();
        return outcome(run.record());
    }

    /** The same for one step in a sandbox that stays open, and whose record therefore says that it is running. */
    Result ofStep() {
        allocation.expectVisitorsWork();
        if (isDue(Step.COLLECT)) {
            attempt(allocation::collect);
        }
        tidy(() -> new Leftovers(run).describe(), "What is left could not be listed.");
        failure = failure == null ? null : run.secrets().mask(failure);
        return outcome(run.record().judged(failure));
    }

    /** For a process that has taken the run over. It throws only if something is still left to do. */
    Result ofRecovery() {
        collect();
        if (isDue(Step.COLLECT)) {
            throw keptForRecovery();
        }
        if (failure != null) {
            run.note(failure.message());
            failure = null;
        }
        try (Cancellation cancellation = new Cancellation(Duration.ofHours(1))) {
            if (isDue(Step.FINISH_LANDING)) {
                finishLanding(cancellation);
            } else if (run.record().status() == Status.ABANDONED
                    && run.record().identity().role() == Identity.Role.CANDIDATE) {
                judgeCandidate(cancellation);
            } else if (run.record().status() == Status.ABANDONED && run.record().hasFinishedItsTask()) {
                run.remember(record -> record.judged(null));
            }
        }
        try {
            cleanUp(Runnable::run);
            run.remember(record -> record.recovered().finished(Instant.now()));
        } finally {
            run.update(UnaryOperator.identity());
        }
        run.announceEnd();
        return run.record().result();
    }

    /** Removing a large workspace takes a while, and someone who has just cancelled is waiting. */
    private void sayWhereTheWorkIs() {
        Plan plan = run.plan();
        if (failure != null
                && Status.after(failure) == Status.CANCELLED
                && run.record()
                        .work()
                        .root()
                        .filter(work -> !work.work().equals(plan.root().start()))
                        .isPresent()) {
            run.events().notice("The work is saved in " + plan.ref("work") + ". Cleaning up.");
        }
    }

    private boolean isDue(Step step) {
        return run.record().nextStep() == step;
    }

    private void collect() {
        allocation.expectVisitorsWork();
        if (isDue(Step.COLLECT)) {
            allocation.quiesce();
            attempt(allocation::collect);
        }
        if (!isDue(Step.COLLECT)) {
            tidy(this::markCommits, "The commits could not be given their author or trailer.");
        }
    }

    /** A turn that ends in order has its commits marked in the sandbox. */
    private void markCommits() {
        RunRecord record = run.record();
        if (!record.task().done()
                && record.awaitsLanding()
                && !record.tip().equals(record.base())
                && !isDue(Step.FINISH_LANDING)) {
            CommitMarks marks = CommitMarks.of(StoredJob.forTheWork(run), record.plan());
            if (!marks.isEmpty()) {
                CollectedWork.record(
                        run,
                        new Collector(run.host(), record.plan())
                                .mark(record.work().parts(), marks, record.givenCommits()),
                        false);
            }
        }
    }

    private void finishLanding(Cancellation cancellation) {
        LandingState.Intent intent = requireNonNull(run.record().landing().intent());
        try {
            new Landing(run, features.recordedGates(run), intent, cancellation).land();
            run.remember(record -> intent.onRequest()
                    ? record.deliveredOnRequest()
                    : record.isPushDue() ? record : record.judged(null));
        } catch (OutpostException e) {
            failure = e;
            run.remember(record -> intent.onRequest()
                    ? record.noted("A landing that was cut short could not be finished. " + e.message())
                    : record.judged(e));
        }
    }

    /** A candidate that passed its check just before the crash has succeeded. */
    private void judgeCandidate(Cancellation cancellation) {
        try {
            if (run.record().hasPassed()) {
                features.recordedGates(run).admitWork(cancellation);
                run.remember(record -> record.judged(null));
            }
        } catch (OutpostException objection) {
            // It stays abandoned, and the run that takes it over meets the same gate.
        }
    }

    /** Gives unlanded commits their branch and tidies the refs, while the sandbox is removed. */
    private void cleanUp(Consumer<Runnable> release) {
        allocation.beginRelease();
        boolean landingStopped = failure != null && failure.code() == ErrorCode.CONFLICT;
        tidy(
                () -> new JobBranches(run)
                        .keepUnlanded(
                                new Gates(run, features.gates(run, JobDocument.EMPTY, null, null)), landingStopped),
                "The job branch could not be made.");
        tidy(() -> new Leftovers(run).settle(), "The run's refs could not be tidied.");
        if (isDue(Step.RELEASE)) {
            release.accept(allocation::release);
        }
        tidy(allocation::deleteUnused, "The workspace could not be deleted.");
        if (run.plan().inPlace() && !isDue(Step.COLLECT)) {
            tidy(
                    () -> new ExposedCheckouts(run.host()).end(run.id()).forEach(run::note),
                    "Your checkout could not be inspected.");
        }
    }

    private Result outcome(RunRecord shown) {
        if (failure != null) {
            throw failure.withResult(shown.result());
        }
        return shown.result();
    }

    private OutpostException keptForRecovery() {
        return requireNonNull(failure)
                .withFurtherRemedy("The work is kept in " + allocation.keep() + ". To fetch it: ‹outpost recover "
                        + run.id() + "›");
    }

    /** A step without which the run has not succeeded. */
    private void attempt(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            OutpostException problem = HostFailures.from(e);
            if (failure == null) {
                failure = problem;
            } else if (!problem.message().equals(failure.message())) {
                run.note(problem.message());
            }
        }
    }

    /** A step whose failure leaves the work as safe as it was. */
    private void tidy(Runnable step, String consequence) {
        try {
            step.run();
        } catch (RuntimeException e) {
            run.note(consequence + " " + HostFailures.from(e).message());
        }
    }
}
