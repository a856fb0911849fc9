package dev.outpost.lifecycle;

import dev.outpost.document.JobDocument;
import dev.outpost.document.JobVariables;
import dev.outpost.git.Repository;
import dev.outpost.git.StaleLocks;
import dev.outpost.io.Cancellation;
import dev.outpost.io.Threads;
import dev.outpost.job.Job;
import dev.outpost.landing.Landing;
import dev.outpost.provider.Placement;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.sandbox.Allocation;
import dev.outpost.sandbox.PreparedAgent;
import dev.outpost.settings.StoredJob;
import dev.outpost.state.RunRecord;
import dev.outpost.state.SandboxState;
import dev.outpost.state.SecretState;
import dev.outpost.state.Step;
import dev.outpost.store.OwnedRun;
import dev.outpost.store.RunSecrets;
import dev.outpost.workspace.Part;
import dev.outpost.workspace.Plan;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Ends a run whose owner could not: the same steps as any ending, taken by another process. */
public final class Recovery {
    private static final Duration TIME_FOR_ORPHANS = Duration.ofSeconds(30);

    private Recovery() {}

    public static Result recover(OwnedRun run, Features features, SandboxProvider provider, Cancellation cancellation) {
        awaitOrphans(run.record());
        removeStaleLocks(run);
        if (run.record().status() == Status.RUNNING) {
            run.remember(RunRecord::abandoned);
        }
        List<String> unknown = recallSecrets(run);
        if (run.record().identity().unstored() == null && run.record().nextStep() == Step.COLLECT) {
            run.secrets().markIncomplete();
            unknown = List.of("the variables of a run that was recorded without its job");
        }
        if (!unknown.isEmpty() && run.record().nextStep() == Step.COLLECT) {
            run.note("Recovery could not mask " + String.join(", ", unknown)
                    + ", so it stored no new transcript, commit subjects or file names. The work itself is whole.");
        }
        Allocation allocation = Allocation.leftBehind(run, provider);
        allocation.stopsWith(cancellation);
        return new Ending(run, allocation, features, null).ofRecovery();
    }

    /** An earlier owner's Git may have been killed with it. */
    public static void removeStaleLocks(OwnedRun run) {
        RunRecord record = run.record();
        Plan plan = record.plan();
        for (Part part : plan.parts()) {
            Repository repository = run.open(part);
            Stream<String> branches = Stream.of(
                            part.branch(),
                            plan.target(),
                            plan.jobBranch(repository),
                            record.landing().intent() == null
                                    ? null
                                    : record.landing().intent().target())
                    .filter(Objects::nonNull);
            StaleLocks.remove(
                    repository,
                    Stream.concat(Plan.REFS.stream().map(plan::ref), branches.map(branch -> "refs/heads/" + branch))
                            .toList(),
                    Instant.parse(record.identity().startedAt()));
        }
    }

    /** Finds the run's secrets again for a later owner. Returns the names of those that it could not. */
    public static List<String> recallSecrets(OwnedRun run) {
        RunSecrets secrets = new RunSecrets(run);
        JobDocument job = JobDocument.EMPTY;
        try {
            job = new StoredJob(run.host(), run.record()).read();
            job = JobVariables.withFilesRead(job);
            JobDocument stored = JobVariables.withHostValues(job, run.host().environment());
            Job whole = Job.builder().change(empty -> stored).build();
            PreparedAgent.of(run.host(), whole.options(), whole.task().agent())
                    .withCredential()
                    .secrets()
                    .forEach(value ->
                            run.secrets().addCredential(value, run.host().environment()));
        } catch (OutpostException | UncheckedIOException e) {
            // Saving the work must not depend on a job or a credential. What is missing shows below.
        }
        secrets.recall(job);
        List<String> unknown = new ArrayList<>(secrets.unknown(SecretState.Care.MASKED));
        if (run.record().isFreeOfSecrets()) {
            unknown.removeAll(secrets.unknown(SecretState.Care.SEARCHED_FOR));
        }
        if (!unknown.isEmpty()) {
            run.secrets().markIncomplete();
        }
        return unknown;
    }

    /** Fails for a run whose work may still be in its sandbox, or half landed. */
    public static void requireEnded(RunRecord record) {
        if (record.nextStep().compareTo(Step.RELEASE) < 0 || record.outcome().finishedAt() == null) {
            throw notEnded(record.id());
        }
    }

    public static OutpostException notEnded(String id) {
        return new OutpostException(
                ErrorCode.BUSY,
                "Run " + id + " was interrupted, and has not been recovered.",
                "Do that first: ‹outpost recover " + id + "›");
    }

    /**
     * Programs on the host outlive an owner that is killed. One may still be creating the sandbox, or updating the
     * checkout. Both have the run's id on their command line.
     */
    private static void awaitOrphans(RunRecord record) {
        boolean landing = record.landing().intent() != null;
        boolean creating = record.sandbox().stage() == SandboxState.Stage.REQUESTED
                && record.plan().placement() != Placement.HOST;
        if (!creating && !landing) {
            return;
        }
        String sign = landing ? Landing.reason(record.plan()) : record.sandbox().name();
        awaitProcessesThatName(sign);
        // A process shows no command line for the instant in which it starts another program.
        Threads.sleep(Duration.ofMillis(100));
        awaitProcessesThatName(sign);
    }

    private static void awaitProcessesThatName(String sign) {
        CompletableFuture<?>[] exits = ProcessHandle.allProcesses()
                .filter(process -> process.info().commandLine().orElse("").contains(sign))
                .map(ProcessHandle::onExit)
                .toArray(CompletableFuture<?>[]::new);
        CompletableFuture.allOf(exits)
                .completeOnTimeout(null, TIME_FOR_ORPHANS.toSeconds(), TimeUnit.SECONDS)
                .join();
    }
}
