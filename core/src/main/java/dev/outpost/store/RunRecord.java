package dev.outpost.store;

import dev.outpost.git.History;
import dev.outpost.provider.Locator;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Failure;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.result.Usage;
import dev.outpost.workspace.Part;
import dev.outpost.workspace.Plan;
import dev.outpost.workspace.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All that is known about a run, as {@code record.json} holds it. The names of these fields, and of the records that they
 * hold, are the format: a later release may add one, and must migrate to change one.
 */
@SuppressWarnings("NullAway.Init") // Jackson, or the constructor, sets the rest.
public final class RunRecord implements Cloneable {
    static final int FORMAT = 1;

    public int format = FORMAT;
    public Plan plan;
    public Status status = Status.RUNNING;
    public String startedAt;
    public @Nullable String finishedAt;
    public String title = "";
    public @Nullable String agent;
    public @Nullable String resumes;
    /** The latest conversation with each agent, by its name. */
    public Map<String, Conversation> conversations = Map.of();

    public String provider;
    public String sandboxName;
    public Map<String, String> sandboxDetails = Map.of();
    /** Whether a sandbox or a workspace may exist. Set before either does. */
    public boolean allocated;
    /** Whether the provider has finished making the sandbox. */
    public boolean acquired;

    /** Whether the sandbox has no network of its own. One that is made again must have none either. */
    public boolean offline;

    /** Whether its traffic goes through the owner's gateway. */
    public boolean proxied;
    /** Whether the workspace may hold work that is in no ref yet. Set before an agent starts. */
    public boolean uncollected;
    /** Whether the agent has finished its turn, so that only checking and landing remain. */
    public boolean turnDone;

    public int retriesUsed;

    /** The check that the work must pass before it lands. It is empty if it holds a secret, and so cannot be stored. */
    public @Nullable String check;
    /** A commit with the agent's uncommitted files, if it left any and they are meant for the user's checkout. */
    public @Nullable String uncommitted;
    /** The last such commit that did pass. */
    public @Nullable String passedFiles;
    /** The agent's commit that passed the check, and when. */
    public @Nullable String passed;

    public @Nullable String passedAt;

    /** The commit of the user's branch whose merge with that one passed too. */
    public @Nullable String passedOn;

    public @Nullable Double score;

    /** A commit of the user's branch that was merged in the sandbox, for the agent to build on. */
    public @Nullable String mergedIn;

    /** Whether it is a candidate, which has succeeded once it has passed. */
    public boolean keepsOnly;

    /** When its owner last wrote the record. */
    public @Nullable String savedAt;

    /** Whether the run had succeeded and was moving a branch. Recovery finishes that. */
    public boolean landing;
    /** Files that were put on the host for the local provider, and go when the run ends. */
    public List<String> suppliedFiles = List.of();

    /** The ignored paths that the user had copied into the workspace. */
    public List<String> copies = List.of();
    /** The names of the secrets that the agent could read, with whether the host's variable of that name held each. */
    public Map<String, Boolean> secretNames = Map.of();
    /** The secrets that were found in the work. */
    public List<Leak> leaks = List.of();
    /** The last commit of all the work that was searched for every one of those secrets. */
    public @Nullable String searched;

    /** What came back from each part of the workspace, by its path. */
    public Map<String, Snapshot> collected = Map.of();
    /** The agent's last commit that is on the user's branch. */
    public @Nullable String landed;

    public @Nullable String integratedInto;
    public @Nullable String recoveryRef;
    public boolean keptUncommitted;
    /** Whether the agent changed files in which the user had pending edits. */
    public boolean changedPendingEdits;

    public List<History.Entry> commits = List.of();
    public History.Size diff = History.Size.NONE;
    public String text = "";
    public @Nullable String answer;
    public Tokens usage = Tokens.of(Usage.NONE);
    public List<String> notes = List.of();
    public @Nullable Fault error;

    RunRecord() {}

    public RunRecord(Plan plan, String provider, Locator locator) {
        this.plan = plan;
        this.provider = provider;
        sandboxName = locator.name();
        sandboxDetails = locator.details();
        startedAt = Instant.now().toString();
    }

    /** A stored {@link Usage}. */
    public record Tokens(
            long input, long cached, long output, @Nullable Double costUsd) {
        public static Tokens of(Usage usage) {
            Double cost = usage.costUsd().isPresent() ? usage.costUsd().getAsDouble() : null;
            return new Tokens(usage.input(), usage.cached(), usage.output(), cost);
        }

        public Usage toUsage() {
            Usage usage = Usage.of(input, cached, output);
            return costUsd == null ? usage : usage.withCostUsd(costUsd);
        }
    }

    /** A conversation, with the patterns of the files that hold it and what it has spent in all runs. */
    public record Conversation(String id, List<String> files, Tokens usage) {}

    /** A secret, by its name, in one Git object of the work. */
    public record Leak(String secret, String place, String object) {}

    /** A stored {@link Failure}. */
    public record Fault(ErrorCode code, String message, String remedy) implements Failure {}

    public String id() {
        return plan.id();
    }

    public void forgetConversation(String agent) {
        Map<String, Conversation> others = new HashMap<>(conversations);
        others.remove(agent);
        conversations = Map.copyOf(others);
    }

    public Locator locator() {
        return Locator.of(sandboxName, sandboxDetails);
    }

    /** The agent's result so far. */
    public String tip() {
        Snapshot root = collected.get("");
        return root == null ? plan.root().start() : root.tip();
    }

    /** The commit of the agent's that the user's branch is expected to hold. */
    public String base() {
        return landed == null ? plan.base() : landed;
    }

    /** The same for any part. A submodule's is where its checkout was. */
    public String base(Part part) {
        if (part.path().isEmpty()) {
            return base();
        }
        return part.before() == null ? part.start() : part.before().head();
    }

    /** A record may also show that only by the check's verdict. */
    public boolean hasCheck() {
        return check != null || passed != null || (error != null && error.code() == ErrorCode.CHECK_FAILED);
    }

    /** Whether the check has passed on the work as it now is. */
    public boolean hasPassed() {
        return tip().equals(passed) && (uncommitted == null || uncommitted.equals(passedFiles));
    }

    /** Without the time between a crash and its recovery. */
    public Duration timeAtWork() {
        return Duration.between(
                Instant.parse(startedAt), Instant.parse(Objects.requireNonNullElse(savedAt, startedAt)));
    }

    /** Whether an owner still has something to do. */
    public boolean unfinished() {
        return finishedAt == null || allocated;
    }

    public boolean needsRecovery() {
        return status != Status.RUNNING && unfinished();
    }

    /** An immutable view of the record as it is now. */
    public Result result() {
        return new RecordedResult(copy());
    }

    /** A copy whose texts hold no secret. */
    RunRecord masked(Secrets secrets) {
        RunRecord masked = copy();
        masked.title = secrets.mask(title);
        masked.text = secrets.mask(text);
        masked.leaks = leaks.stream()
                .map(leak -> new Leak(leak.secret(), secrets.mask(leak.place()), leak.object()))
                .toList();
        masked.answer = answer == null ? null : secrets.maskJson(answer);
        masked.notes = notes.stream().map(secrets::mask).toList();
        masked.commits = commits.stream()
                .map(commit -> new History.Entry(commit.oid(), secrets.mask(commit.subject())))
                .toList();
        return masked;
    }

    /** Every field's value is replaced and never changed, so the copy shares them. */
    public RunRecord copy() {
        try {
            return (RunRecord) clone();
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }
}
