package dev.outpost.cli.output;

import dev.outpost.io.Json;
import dev.outpost.result.CheckState;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Failure;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.result.Usage;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A run as the JSON that scripts read. Absent values are left out. */
public final class RunJson {
    private RunJson() {}

    public static ObjectNode of(Result result) {
        ObjectNode run = Json.object().put("id", result.id()).put("status", Words.name(result.status()));
        if (!result.branch().equals("HEAD")) {
            run.put("branch", result.branch());
        }
        result.integratedInto().ifPresent(branch -> run.put("integratedInto", branch));
        ArrayNode commits = run.putArray("commits");
        result.commits()
                .forEach(commit -> commits.addObject().put("oid", commit.oid()).put("subject", commit.subject()));
        run.put("text", result.text());
        result.answer().ifPresent(answer -> run.set("answer", Json.MAPPER.readTree(answer)));
        result.resumes().ifPresent(id -> run.put("resumes", id));
        run.set("usage", usage(result.usage()));
        if (result.check() != CheckState.NONE) {
            run.put("check", Words.name(result.check()));
        }
        if (result.needsRecovery()) {
            run.put("needsRecovery", true);
        }
        result.recoveryRef().ifPresent(ref -> run.putObject("recovery").put("ref", ref));
        result.error().ifPresent(failure -> run.set("error", error(failure)));
        run.putObject("diff")
                .put("files", result.diff().files())
                .put("insertions", result.diff().insertions())
                .put("deletions", result.diff().deletions());
        result.notes().forEach(run.putArray("notes")::add);
        run.put("repository", result.repository().toString()).put("provider", result.provider());
        result.agent().ifPresent(agent -> run.put("agent", agent));
        if (!result.title().isEmpty()) {
            run.put("title", result.title());
        }
        run.put("startCommit", result.startCommit())
                .put("startedAt", result.startedAt().toString());
        result.finishedAt().ifPresent(time -> run.put("finishedAt", time.toString()));
        return run;
    }

    public static ArrayNode of(List<Result> runs) {
        return Json.MAPPER
                .createArrayNode()
                .addAll(runs.stream().map(RunJson::of).toList());
    }

    /** The run so far, or only the status and the error when the request never became a run. */
    public static ObjectNode of(OutpostException failure) {

        return failure.result()
                .map(RunJson::of)
                .orElseGet(() -> Json.object().put("status", Words.name(status(failure))))
                .set("error", error(failure));
    }

    static Status status(Failure failure) {
        return failure.code() == ErrorCode.CANCELLED ? Status.CANCELLED : Status.FAILED;
    }

    static ObjectNode usage(Usage usage) {
        ObjectNode tokens = Json.object()
                .put("input", usage.input())
                .put("cached", usage.cached())
                .put("output", usage.output());
        usage.costUsd().ifPresent(cost -> tokens.put("costUsd", cost));
        return tokens;
    }

    static ObjectNode error(Failure failure) {
        return Json.object()
                .put("code", Words.name(failure.code()))
                .put("message", failure.message())
                .put("remedy", failure.remedy());
    }
}
