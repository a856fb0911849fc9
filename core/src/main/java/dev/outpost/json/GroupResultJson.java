package dev.outpost.json;

import dev.outpost.io.Json;
import dev.outpost.result.GroupResult;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A speculation or a batch as scripts read it. */
public final class GroupResultJson {
    private GroupResultJson() {}

    public static ArrayNode runs(GroupResult result) {
        return Json.MAPPER
                .createArrayNode()
                .addAll(result.members().stream()
                        .map(member -> ResultJson.whenWritten(() -> run(member, result)))
                        .toList());
    }

    public static ObjectNode of(GroupResult result) {
        ObjectNode document = Json.object()
                .put("name", result.name())
                .put("kind", kind(result))
                .put("repository", result.repository().toString())
                .put("status", ResultJson.name(result.status()));
        result.winner().ifPresent(winner -> document.set("winner", run(winner, result)));
        document.set(result.isSpeculation() ? "candidates" : "members", runs(result))
                .set("usage", ResultJson.usage(result.usage()));
        result.error().ifPresent(error -> document.set("error", ResultJson.error(error)));
        return document;
    }

    public static String kind(GroupResult result) {
        return result.isSpeculation() ? "speculation" : "batch";
    }

    private static ObjectNode run(GroupResult.Member member, GroupResult result) {
        String withoutRun =
                member.error().isPresent() ? "failed" : result.status().hasEnded() ? "cancelled" : "queued";
        ObjectNode run =
                member.run().map(ResultJson::of).orElseGet(() -> Json.object().put("status", withoutRun));
        member.error().ifPresent(error -> run.set("error", ResultJson.error(error)));
        run.put("label", member.label())
                .put("verdict", ResultJson.name(member.verdict()))
                .set("usage", ResultJson.usage(member.usage()));
        member.score().ifPresent(score -> run.put("score", score));
        return run;
    }
}
