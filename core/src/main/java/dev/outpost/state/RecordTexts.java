package dev.outpost.state;

import static java.util.Objects.requireNonNull;

import dev.outpost.git.Branch;
import dev.outpost.git.History;
import dev.outpost.io.Json;
import dev.outpost.json.ResultJson;
import dev.outpost.result.CheckState;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.workspace.Plan;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What others read of a record: its result, and its texts without secrets. */
public final class RecordTexts {
    private static final Pattern JSON_STRING = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"");

    private RecordTexts() {}

    static Result result(RunRecord record) {
        Plan plan = record.plan();
        ObjectNode run = Json.object().put("id", record.id()).put("status", ResultJson.name(status(record)));
        put(
                run,
                "branch",
                plan.root().branch().equals(Branch.DETACHED)
                        ? null
                        : plan.root().branch());
        String integratedInto = record.landing().integratedInto();
        put(run, "integratedInto", integratedInto);
        if (record.isTipLanded() && !record.work().commits().isEmpty()) {
            put(
                    run,
                    "deliveredTo",
                    Objects.requireNonNullElse(integratedInto, plan.root().branch()));
        }
        putDelivery(run, record);
        ArrayNode commits = run.putArray("commits");
        record.work()
                .commits()
                .forEach(commit -> commits.addObject().put("oid", commit.oid()).put("subject", commit.subject()));
        run.put("text", record.task().text());
        Optional.ofNullable(record.task().answer())
                .ifPresent(answer -> run.set("answer", Json.MAPPER.readTree(answer)));
        put(run, "resumes", record.identity().resumes());
        put(run, "continuedBy", record.leftover().continuedBy());
        run.set("usage", ResultJson.usage(record.conversations().usage().toUsage()));
        Map<String, Tokens> shares = record.conversations().shares();
        if (!Set.of(Objects.toString(record.task().agent(), "")).containsAll(shares.keySet())) {
            shares.forEach((agent, share) ->
                    run.withObjectProperty("usageByAgent").set(agent, ResultJson.usage(share.toUsage())));
        }
        if (record.check().isRequired()) {
            boolean passed =
                    record.hasPassed() || record.isOnThisWork(record.check().onMerge());
            run.put("check", ResultJson.name(passed ? CheckState.PASSED : CheckState.NOT_PASSED));
            put(run, "verify", record.check().script());
        }
        if (record.needsRecovery()) {
            run.put("needsRecovery", true);
        }
        if (record.leftover().keptUncommitted()) {
            run.put("keptUncommitted", true);
        }
        Optional.ofNullable(record.leftover().recoveryRef())
                .ifPresent(ref -> run.putObject("recovery").put("ref", ref));
        Optional.ofNullable(record.outcome().error())
                .ifPresent(error -> run.set("error", ResultJson.error(error).put("remedy", error.remedyText())));
        if (record.landing().refusedMerge() != null
                && record.outcome().error() != null
                && record.outcome().error().code() == ErrorCode.CONFLICT) {
            run.put("mergeConflict", true);
        }
        History.Size diff = record.work().diff();
        run.putObject("diff")
                .put("files", diff.files())
                .put("insertions", diff.insertions())
                .put("deletions", diff.deletions());
        record.outcome().notes().stream()
                .filter(note -> note.kind() != Outcome.Note.Kind.WHILE_HELD || status(record) == Status.HELD)
                .map(Outcome.Note::text)
                .forEach(run.putArray("notes")::add);
        run.put("repository", plan.root().location().root())
                .put("provider", record.sandbox().provider());
        put(run, "agent", record.task().agent());
        put(
                run,
                "title",
                record.identity().title().isEmpty() ? null : record.identity().title());
        run.put("startCommit", plan.base()).put("startedAt", record.identity().startedAt());
        put(run, "finishedAt", record.outcome().finishedAt());
        run.put("durationMillis", record.timeAtWork().toMillis());
        if (status(record) == Status.WAITING) {
            Schedule.Pause pause = requireNonNull(record.schedule().pause());
            put(run, "waitingUntil", pause.until());
            put(run, "waitingFor", pause.reason());
        }
        put(run, "name", record.names().own());
        put(run, "group", record.names().group());
        put(run, "label", record.names().label());
        return new ResultJson(run);
    }

    private static void putDelivery(ObjectNode run, RunRecord record) {
        if (run.has("deliveredTo")) {
            put(
                    run,
                    "landedAs",
                    record.copyOn(run.path("deliveredTo").asString()).orElse(null));
        }
        if (record.awaitsLanding() && record.review() != Review.DISCARDED) {
            run.put("awaitsLanding", true);
            if (record.isPushDue()) {
                run.put("awaitsPush", true);
            }
        }
        Push push = record.push();
        if (push != null) {
            put(run, "pushedTo", record.isPushed() ? push.trackingName() : null);
            put(
                    run,
                    "pullRequest",
                    push.proposal() == null ? null : push.proposal().url());
        }
    }

    /** The status as the user sees it. */
    public static Status status(RunRecord record) {
        if (record.review() == Review.DISCARDED) {
            return Status.DISCARDED;
        }
        if (record.review() == Review.HELD
                && record.status() == Status.SUCCEEDED
                && record.leftover().continuedBy() == null) {
            return Status.HELD;
        }
        Schedule.Pause pause = record.schedule().pause();
        if (record.status() != Status.RUNNING || pause == null) {
            return record.status();
        }
        return pause.until() == null ? Status.QUEUED : Status.WAITING;
    }

    private static void put(ObjectNode json, String key, @Nullable String value) {
        if (value != null) {
            json.put(key, value);
        }
    }

    /** The record with every text from the user or the sandbox passed through the mask. */
    public static RunRecord masked(RunRecord record, UnaryOperator<String> mask) {
        TaskState task = record.task();
        Work work = record.work();
        SecretState secrets = record.secrets();
        String answer = task.answer() == null ? null : maskedJson(task.answer(), mask);
        List<History.Entry> commits = work.commits().stream()
                .map(commit -> new History.Entry(commit.oid(), mask.apply(commit.subject())))
                .toList();
        List<SecretState.Leak> leaks = secrets.leaks().stream()
                .map(leak -> new SecretState.Leak(leak.secret(), mask.apply(leak.place()), leak.object()))
                .toList();
        return record.with(record.identity().titled(mask.apply(record.identity().title())))
                .with(new TaskState(task.agent(), task.done(), task.retriesUsed(), mask.apply(task.text()), answer))
                .with(record.conversations()
                        .waiting(record.conversations().messages().stream()
                                .map(mask)
                                .toList()))
                .with(new Work(work.parts(), work.uncommitted(), commits, work.diff(), work.moreInSandbox()))
                .with(secrets.found(leaks, secrets.searched()))
                .with(record.outcome()
                        .withNotes(record.outcome().notes().stream()
                                .map(note -> new Outcome.Note(note.kind(), mask.apply(note.text())))));
    }

    /** Masks only the strings, since masking a number would leave no valid document. */
    private static String maskedJson(String json, UnaryOperator<String> mask) {
        return JSON_STRING
                .matcher(json)
                .replaceAll(string -> Matcher.quoteReplacement(Json.MAPPER.writeValueAsString(
                        mask.apply(Json.MAPPER.readValue(string.group(), String.class)))));
    }
}
