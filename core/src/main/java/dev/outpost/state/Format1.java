package dev.outpost.state;

import dev.outpost.git.History;
import dev.outpost.json.Fault;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Status;
import dev.outpost.result.Usage;
import dev.outpost.workspace.Plan;
import dev.outpost.workspace.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A record of format 1, which exists only to be migrated. Its flags may contradict each other, so nothing is validated. */
@SuppressWarnings("NullAway.Init") // Jackson sets the fields.
public final class Format1 {
    public Plan plan;
    public Status status = Status.RUNNING;
    public String startedAt;
    public String title = "";
    public String provider;
    public String sandboxName;
    public String text = "";
    public @Nullable String finishedAt, savedAt, agent, resumes, answer, recoveryRef, mergedIn, landed, integratedInto;
    public @Nullable String check, passed, passedFiles, passedAt, passedOn, uncommitted, searched;
    public boolean allocated, acquired, offline, proxied, uncollected, turnDone, keepsOnly, landing;
    public boolean keptUncommitted, changedPendingEdits;
    public int retriesUsed;
    public @Nullable Double score;
    public Map<String, Conversations.Conversation> conversations = Map.of();
    public Map<String, String> sandboxDetails = Map.of();
    public Map<String, Snapshot> collected = Map.of();
    public Map<String, Boolean> secretNames = Map.of();
    public List<String> suppliedFiles = List.of(), copies = List.of(), notes = List.of();
    public List<SecretState.Leak> leaks = List.of();
    public List<History.Entry> commits = List.of();
    public History.Size diff = History.Size.NONE;
    public Tokens usage = Tokens.of(Usage.NONE);
    public @Nullable StoredError error;

    public record StoredError(ErrorCode code, String message, String remedy) {}

    public RunRecord migrated() {
        return new RunRecord(
                RunRecord.FORMAT,
                new Identity(
                        startedAt,
                        title,
                        keepsOnly ? Identity.Role.CANDIDATE : Identity.Role.LANDS,
                        null,
                        resumes,
                        null),
                plan,
                sandbox(),
                new TaskState(agent, turnDone, retriesUsed, text, answer),
                Conversations.of(conversations, usage),
                new Work(collected, uncommitted, commits, diff, uncollected),
                check(),
                new SecretState(
                        secretNames.keySet().stream()
                                .map(name -> new SecretState.Secret(
                                        name, "", SecretState.Origin.OTHER, SecretState.Care.SEARCHED_FOR))
                                .toList(),
                        copies,
                        leaks,
                        searched),
                new LandingState(
                        landing ? LandingState.Intent.ofRun(plan.target()) : null,
                        // The commit was not recorded. Any one says that the next run should merge the branch first.
                        failedWith(ErrorCode.CONFLICT) ? plan.base() : null,
                        mergedIn,
                        landed,
                        integratedInto,
                        Map.of()),
                new Leftover(recoveryRef, keptUncommitted, changedPendingEdits, null),
                new Outcome(
                        status,
                        error == null ? null : new Fault(error.code, error.message, error.remedy),
                        notes.stream()
                                .map(note -> note.startsWith("Left uncommitted")
                                        ? new Outcome.Note(Outcome.Note.Kind.UNCOMMITTED, note)
                                        : Outcome.Note.of(note))
                                .toList(),
                        savedAt,
                        finishedAt),
                RunNames.NONE,
                Schedule.NONE,
                Review.NONE,
                null);
    }

    private SandboxState sandbox() {
        SandboxState.Stage existing = acquired ? SandboxState.Stage.ACQUIRED : SandboxState.Stage.REQUESTED;
        SandboxState.Stage gone = acquired ? SandboxState.Stage.REMOVED : SandboxState.Stage.NONE;
        SandboxState.Network direct = offline ? SandboxState.Network.CUT_OFF : SandboxState.Network.OWN;
        return new SandboxState(
                provider,
                sandboxName,
                sandboxDetails,
                allocated ? existing : gone,
                proxied ? SandboxState.Network.GATEWAY : direct,
                suppliedFiles,
                Map.of());
    }

    /** The format did not say whether a run had a check. A verdict shows that it had, and reaching its landing without one that it had not. */
    private Check check() {
        boolean required =
                check != null || passed != null || retriesUsed > 0 || keepsOnly || failedWith(ErrorCode.CHECK_FAILED);
        boolean reachedLanding = status == Status.SUCCEEDED || landing || failedWith(ErrorCode.CONFLICT);
        String at = Objects.requireNonNullElse(passedAt, startedAt);
        return new Check(
                required ? Check.Demand.REQUIRED : reachedLanding ? Check.Demand.NONE : Check.Demand.UNKNOWN,
                check == null || check.isEmpty() ? null : check,
                passed == null ? null : new Check.Pass(passed, passedFiles, null, at),
                passed == null || passedOn == null ? null : new Check.Pass(passed, passedFiles, passedOn, at),
                score);
    }

    private boolean failedWith(ErrorCode code) {
        return error != null && error.code == code;
    }
}
