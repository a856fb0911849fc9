package dev.outpost.state;

import static java.util.Objects.requireNonNull;

import dev.outpost.job.BranchMode;
import dev.outpost.json.Fault;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Failure;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.workspace.Part;
import dev.outpost.workspace.Plan;
import dev.outpost.workspace.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that is known about a run, as {@code record.json} holds it. The names of its components, and of theirs, are the
 * format: a later release may add one, and must migrate to change one. Each transition returns a new record, and throws
 * {@link IllegalStateException} from a state in which it cannot have happened.
 */
public record RunRecord(
        int format,
        Identity identity,
        Plan plan,
        SandboxState sandbox,
        TaskState task,
        Conversations conversations,
        Work work,
        Check check,
        SecretState secrets,
        LandingState landing,
        Leftover leftover,
        Outcome outcome,
        RunNames names,
        Schedule schedule,
        Review review,
        @Nullable Push push) {
    public static final int FORMAT = 2;

    public RunRecord {
        names = Objects.requireNonNullElse(names, RunNames.NONE);
        schedule = Objects.requireNonNullElse(schedule, Schedule.NONE);
        review = Objects.requireNonNullElse(review, Review.NONE);
    }

    public static RunRecord begun(Identity identity, Plan plan, SandboxState sandbox) {
        return new RunRecord(
                FORMAT,
                identity,
                plan,
                sandbox,
                TaskState.NONE,
                Conversations.NONE,
                Work.NONE,
                Check.NONE,
                SecretState.NONE,
                LandingState.NONE,
                Leftover.NONE,
                Outcome.RUNNING,
                RunNames.NONE,
                Schedule.NONE,
                Review.NONE,
                null);
    }

    public Step nextStep() {
        if (work.moreInSandbox()) {
            return Step.COLLECT;
        }
        if (landing.intent() != null) {
            return Step.FINISH_LANDING;
        }
        if (sandbox.mayExist()) {
            return Step.RELEASE;
        }
        return outcome.finishedAt() == null ? Step.CONCLUDE : Step.NOTHING;
    }

    /** Replaces the part of this type with what one of its own transitions returned. */
    public RunRecord with(Record part) {
        return replacing(part);
    }

    private RunRecord replacing(Object part) {
        return new RunRecord(
                format,
                part instanceof Identity it ? it : identity,
                part instanceof Plan it ? it : plan,
                part instanceof SandboxState it ? it : sandbox,
                part instanceof TaskState it ? it : task,
                part instanceof Conversations it ? it : conversations,
                part instanceof Work it ? it : work,
                part instanceof Check it ? it : check,
                part instanceof SecretState it ? it : secrets,
                part instanceof LandingState it ? it : landing,
                part instanceof Leftover it ? it : leftover,
                part instanceof Outcome it ? it : outcome,
                part instanceof RunNames it ? it : names,
                part instanceof Schedule it ? it : schedule,
                part instanceof Review it ? it : review,
                part instanceof Push it ? it : push);
    }

    /** It has the earlier run's conversations. With the work, it also answers for the secrets in that. */
    public RunRecord resumed(RunRecord earlier, boolean withWork, boolean sameTask) {
        require(sandbox.stage() == SandboxState.Stage.NONE, "resumed");
        RunRecord alone = with(earlier.conversations.passedOn(sameTask))
                .with(names.after(earlier.names))
                .with(landing.after(earlier.landing));
        boolean samePush = plan.mode() == BranchMode.Kind.NAMED ? sharesBranchWith(earlier) : withWork;
        RunRecord resumed = samePush && earlier.push != null ? alone.with(earlier.push.withDue(false)) : alone;
        return earlier.work
                .root()
                .filter(root -> withWork)
                .map(root -> resumed.with(earlier.secrets.inherited(root.work())))
                .orElse(resumed);
    }

    /** A finished run gets another sandbox when {@code land} runs its check. */
    public RunRecord requested(SandboxState next) {
        require(!sandbox.mayExist() && !work.moreInSandbox(), "requested");
        return with(next.at(SandboxState.Stage.REQUESTED));
    }

    public RunRecord acquired() {
        require(sandbox.stage() == SandboxState.Stage.REQUESTED, "acquired");
        return with(sandbox.at(SandboxState.Stage.ACQUIRED));
    }

    /** Something is about to change the workspace. */
    public RunRecord workExpected() {
        require(sandbox.stage() == SandboxState.Stage.ACQUIRED && landing.intent() == null, "workExpected");
        return with(work.withMoreInSandbox(true));
    }

    public RunRecord turnStarted() {
        return workExpected().with(task.reopened());
    }

    public RunRecord turnEnded() {
        require(work.moreInSandbox() && !task.done(), "turnEnded");
        return with(task.finished()).with(conversations.withBriefPending(false));
    }

    /** The work has reached the run's refs. A checkpoint says that more is in the sandbox. */
    public RunRecord collected(Work collected) {
        require(work.moreInSandbox() || !collected.moreInSandbox(), "collected");
        return with(collected);
    }

    /** The sandbox is gone with what was not checkpointed. */
    public RunRecord workLost() {
        require(work.moreInSandbox(), "workLost");
        return with(work.withMoreInSandbox(false)).with(task.reopened());
    }

    public RunRecord checkPassed(@Nullable Double score, Instant at) {
        require(check.isRequired() && !work.moreInSandbox(), "checkPassed");
        Check.Pass pass = new Check.Pass(tip(), work.uncommitted(), null, at.toString());
        return with(new Check(check.demand(), check.script(), pass, null, score == null ? check.score() : score));
    }

    public RunRecord mergePassed(String branchAt, Instant at) {
        require(check.isRequired() && !work.moreInSandbox(), "mergePassed");
        Check.Pass pass = new Check.Pass(tip(), work.uncommitted(), branchAt, at.toString());
        return with(new Check(check.demand(), check.script(), check.onWork(), pass, check.score()));
    }

    /** The user's branch was merged in the workspace, for the agent to build on. */
    public RunRecord targetMergedIn(String commit) {
        require(work.moreInSandbox(), "targetMergedIn");
        return with(landing.merging(commit, landing.landed()));
    }

    /** The agent has committed that merge, so the user's commits are part of its history and none of its work. */
    public RunRecord mergeCommitted(Plan rebased) {
        require(rebased.base().equals(landing.mergedIn()), "mergeCommitted");
        return with(rebased).with(landing.merging(null, null));
    }

    public RunRecord landingStarted(LandingState.Intent intent) {
        require(!work.moreInSandbox(), "landingStarted");
        return with(landing.attempting(intent, null));
    }

    /** Nothing was changed, or it was changed back. */
    public RunRecord landingStopped(@Nullable String refusedMerge) {
        return with(landing.attempting(null, refusedMerge));
    }

    /** The work is on its branch, or was merged into the named one. */
    public RunRecord landed(@Nullable String integratedInto) {
        require(!work.moreInSandbox(), "landed");
        return with(landing.done(tip(), integratedInto)).replacing(Review.NONE);
    }

    /** The work has passed the other gates, and waits for a person. */
    public RunRecord held() {
        require(!work.moreInSandbox() && landing.intent() == null, "held");
        return replacing(Review.HELD);
    }

    /** The commits are on the remote, with their pull request if they are to have one. */
    public RunRecord pushed() {
        require(push != null && tipOnOwnBranch().equals(push.arrived()), "pushed");
        return with(requireNonNull(push).withDue(false)).replacing(Review.NONE);
    }

    /** A push that the user asked for was stopped before anything was sent. */
    public RunRecord withPushOf(RunRecord before) {
        return new RunRecord(
                format,
                identity,
                plan,
                sandbox,
                task,
                conversations,
                work,
                check,
                secrets,
                landing,
                leftover,
                outcome,
                names,
                schedule,
                review,
                before.push);
    }

    /** The user does not want the work. If it was on a branch of its own, that branch is about to lose it. */
    public RunRecord discarded() {
        require(outcome.finishedAt() != null && !isOnUsersBranch(), "discarded");
        return with(isTipLanded() ? landing.merging(landing.mergedIn(), null) : landing)
                .with(schedule.withResumable(false))
                .replacing(Review.DISCARDED);
    }

    /** A landing or a push that the user asked for clears the error of a run that had only failed to deliver its work. */
    public RunRecord deliveredOnRequest() {
        Fault error = outcome.error();
        return error != null
                        && (error.code().exitStatus() == ErrorCode.CONFLICT.exitStatus()
                                || error.code() == ErrorCode.PUSH_FAILED)
                ? judged(null)
                : this;
    }

    /** The commits turn out to be on the run's target branch, where the user or a later run has put them. */
    public RunRecord foundOn(String branch) {
        boolean holdsMore = work.root()
                .filter(root -> root.extra() || leftover.keptUncommitted())
                .isPresent();
        return landed(branch.equals(plan.root().branch()) ? null : branch)
                .with(new Leftover(
                        holdsMore ? leftover.recoveryRef() : null,
                        leftover.keptUncommitted(),
                        leftover.changedPendingEdits(),
                        leftover.continuedBy()));
    }

    public RunRecord released() {
        require(sandbox.mayExist() && !work.moreInSandbox(), "released");
        return with(sandbox.at(SandboxState.Stage.REMOVED));
    }

    public RunRecord leftoversListed(Leftover found, List<Outcome.Note> notes) {
        return with(found).with(outcome.replacing(Outcome.Note.Kind.UNCOMMITTED, notes.stream()));
    }

    /** A landing or a push that the user asked for has ended, with this failure or with none. */
    public RunRecord deliveryTried(@Nullable Failure failure) {
        Outcome.Note.Kind kind = Outcome.Note.Kind.WHILE_HELD;
        return with(outcome.replacing(
                kind,
                Stream.ofNullable(failure)
                        .map(why -> new Outcome.Note(kind, "The last try to deliver it failed. " + why.message()))));
    }

    public RunRecord continuedBy(@Nullable String run) {
        require(outcome.finishedAt() != null, "continuedBy");
        return with(
                new Leftover(leftover.recoveryRef(), leftover.keptUncommitted(), leftover.changedPendingEdits(), run));
    }

    public RunRecord noted(String note) {
        return with(outcome.withNotes(Stream.concat(outcome.notes().stream(), Stream.of(Outcome.Note.of(note)))));
    }

    public RunRecord notRemoved(Failure why) {
        return with(outcome.withNotes(Stream.concat(
                outcome.notes().stream(),
                Stream.of(new Outcome.Note(
                        Outcome.Note.Kind.UNTIL_RECOVERED,
                        "The sandbox could not be removed; `outpost recover " + id() + "` tries again. "
                                + why.message())))));
    }

    /** Nothing is left for a recovery to do, so nothing may advise one any more. */
    public RunRecord recovered() {
        require(nextStep().compareTo(Step.RELEASE) > 0, "recovered");
        Fault error = outcome.error();
        return with(outcome.with(
                        status(),
                        error != null && error.advice().offers("outpost recover")
                                ? new Fault(error.code(), error.message(), "The work has since been recovered.")
                                : error)
                .replacing(Outcome.Note.Kind.UNTIL_RECOVERED, Stream.empty()));
    }

    /** Its owner died. */
    public RunRecord abandoned() {
        require(status() == Status.RUNNING, "abandoned");
        return with(outcome.with(Status.ABANDONED, null));
    }

    /** Without a failure it has succeeded, which no run has while its work is only in the sandbox. */
    public RunRecord judged(@Nullable Failure failure) {
        require(failure != null || !work.moreInSandbox(), "judged");
        return with(
                failure == null
                        ? outcome.with(Status.SUCCEEDED, null)
                        : outcome.with(Status.after(failure), Fault.of(failure)));
    }

    /** The first such time counts. */
    public RunRecord finished(Instant at) {
        require(status() != Status.RUNNING, "finished");
        return with(new Outcome(
                status(),
                outcome.error(),
                outcome.notes(),
                outcome.savedAt(),
                Objects.requireNonNullElse(outcome.finishedAt(), at.toString())));
    }

    public RunRecord saved(Instant at) {
        return with(new Outcome(status(), outcome.error(), outcome.notes(), at.toString(), outcome.finishedAt()));
    }

    private void require(boolean possible, String transition) {
        if (!possible) {
            throw new IllegalStateException(
                    "Run " + id() + " cannot take the step " + transition + " while " + nextStep() + " is due");
        }
    }

    public String id() {
        return plan.id();
    }

    /** How the run itself stands or ended. Only its result says that it is queued, waiting, held or discarded. */
    public Status status() {
        return outcome.status();
    }

    /** The agent's result so far. */
    public String tip() {
        return work.root().map(Snapshot::tip).orElse(plan.root().start());
    }

    /** The commit of the agent's that the target branch is expected to hold. */
    public String base() {
        return Objects.requireNonNullElse(landing.landed(), plan.base());
    }

    /** The same for any part. A submodule's is where its checkout was. */
    public String base(Part part) {
        if (part.path().isEmpty()) {
            return base();
        }
        return part.before() == null ? part.start() : part.before().head();
    }

    /** Commits whose history this run's agent was given, or has delivered already. */
    public List<String> givenCommits() {
        return Stream.of(plan.root().start(), plan.base(), landing.mergedIn(), landing.landed())
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    /** Whether the check has passed on the work as it now is. */
    public boolean hasPassed() {
        return isOnThisWork(check.onWork());
    }

    /** The same for its merge with this commit of the user's branch. */
    public boolean hasPassedMergedWith(String commit) {
        Check.Pass pass = check.onMerge();
        return pass != null && isOnThisWork(pass) && commit.equals(pass.branchAt());
    }

    boolean isOnThisWork(Check.@Nullable Pass pass) {
        return pass != null
                && tip().equals(pass.tip())
                && (work.uncommitted() == null || work.uncommitted().equals(pass.files()));
    }

    /** The user's own branch, if one was checked out when the run began. Landing means reaching it. */
    public Optional<String> usersBranch() {
        return Optional.ofNullable(
                plan.mode() == BranchMode.Kind.NAMED
                        ? identity.startedOn()
                        : redirectedTo().orElse(plan.target()));
    }

    /** The branch on which the user has landed the work, in place of the one of theirs that it was meant for. */
    public Optional<String> redirectedTo() {
        return Optional.ofNullable(landing.integratedInto())
                .filter(branch ->
                        plan.mode() != BranchMode.Kind.NAMED && plan.target() != null && !branch.equals(plan.target()));
    }

    /** Whether its commits have yet to reach the user's branch, with no later run to take them there. */
    public boolean awaitsLanding() {
        return !work.commits().isEmpty()
                && !isOnUsersBranch()
                && leftover.continuedBy() == null
                && !plan.inRepository();
    }

    /** Whether the work as it now is has reached a branch, which may be the run's own. */
    public boolean isTipLanded() {
        return tip().equals(landing.landed());
    }

    /** Whether some of its work has reached the user's branch or their checkout, and no commit of it is left. */
    public boolean isOnUsersBranch() {
        boolean hasWork = !work.commits().isEmpty()
                || (work.uncommitted() != null && plan.root().delivered() != null);
        return hasWork
                && isTipLanded()
                && (landing.integratedInto() != null
                        || usersBranch()
                                .filter(branch -> branch.equals(plan.target()))
                                .isPresent());
    }

    /** Whether a landing would bring anything: commits, or files for the checkout. */
    public boolean hasWorkToLand() {
        return !work.commits().isEmpty()
                || (plan.copiesCheckout()
                        && (work.uncommitted() != null
                                || plan.parts().stream()
                                        .skip(1)
                                        .anyMatch(part -> work.of(part)
                                                .filter(inner -> !inner.work().equals(part.given()))
                                                .isPresent())));
    }

    public boolean isPushDue() {
        return push != null && push.due();
    }

    /** Whether the remote has the work as it now is. */
    public boolean isPushed() {
        return push != null && tipOnOwnBranch().equals(push.arrived());
    }

    /** The squashed or signed commit that this branch got for the work as it now is. */
    public Optional<String> copyOn(@Nullable String branch) {
        return Optional.ofNullable(branch)
                .map(landing.copies()::get)
                .filter(copy -> copy.tip().equals(tip()))
                .map(LandingState.Copy::commit);
    }

    /** The tip, or the copy of it that the run's named branch holds. The work travels on from that branch. */
    public String tipOnOwnBranch() {
        return copyOn(plan.mode() == BranchMode.Kind.NAMED && isTipLanded() ? plan.target() : null)
                .orElse(tip());
    }

    /** Whether both worked on one named branch, which the earlier run had not yet brought to the user's. */
    public boolean sharesBranchWith(RunRecord earlier) {
        return plan.mode() == BranchMode.Kind.NAMED
                && earlier.plan.mode() == plan.mode()
                && Objects.equals(earlier.plan.target(), plan.target())
                && earlier.landing.integratedInto() == null;
    }

    /** Whether all the work has been collected and searched, and holds none of the secrets that were looked for. */
    public boolean isFreeOfSecrets() {
        return !work.moreInSandbox()
                && secrets.leaks().isEmpty()
                && work.root()
                        .map(root -> root.work().equals(secrets.searched()))
                        .orElse(true);
    }

    /** Without its pauses, and without the time between a crash and its recovery. */
    public Duration timeAtWork() {
        Schedule.Pause pause = schedule.pause();
        Instant until = pause == null && status() == Status.RUNNING
                ? Instant.now()
                : Instant.parse(
                        pause != null
                                ? pause.since()
                                : Objects.requireNonNullElse(outcome.savedAt(), identity.startedAt()));
        Duration time =
                Duration.between(Instant.parse(identity.startedAt()), until).minusMillis(schedule.pausedMillis());
        return time.isNegative() ? Duration.ZERO : time;
    }

    /** Whether a run with one task has finished it, and its work is held or delivered, so that only cleaning up is left. */
    public boolean hasFinishedItsTask() {
        boolean delivered = !isPushDue() && (isPushed() || (!work.commits().isEmpty() && isTipLanded()));
        return (schedule.resumable() || names.group() != null) && task.done() && (review == Review.HELD || delivered);
    }

    /** Whether it stopped for a reason that says nothing of its task: its owner went away, or a rejected key kept it from starting. */
    public boolean wasInterrupted() {
        Fault error = outcome.error();
        return status() == Status.ABANDONED
                || (error != null
                        && (error.code() == ErrorCode.INTERRUPTED
                                || (error.code() == ErrorCode.AUTHENTICATION_FAILED
                                        && sandbox.stage() == SandboxState.Stage.NONE)));
    }

    public boolean needsRecovery() {
        return status() != Status.RUNNING && nextStep() != Step.NOTHING;
    }

    public Result result() {
        return RecordTexts.result(this);
    }
}
