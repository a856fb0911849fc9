package dev.outpost.testkit.model;

import dev.outpost.result.Usage;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The Gemini API's streamed content, as Gemini CLI uses it. */
final class GeminiContent implements Protocol {
    @Override
    public List<ObjectNode> events(Step step, JsonNode request, int number) {
        ObjectNode first = JsonNodeFactory.instance.objectNode();
        ObjectNode part = first.putArray("candidates")
                .addObject()
                .putObject("content")
                .put("role", "model")
                .putArray("parts")
                .addObject();
        switch (step.action) {
            case SAY -> say(part, step.text, request);
            case RUN -> call(part, "run_shell_command").put("command", step.text);
            case RUN_IN_BACKGROUND ->
                call(part, "run_shell_command").put("command", step.text).put("is_background", true);
            case DELEGATE ->
                call(part, "invoke_agent").put("agent_name", "generalist").put("prompt", step.text);
        }
        Usage usage = ScriptedModel.USAGE_PER_RESPONSE;
        ObjectNode last = first.objectNode();
        last.putArray("candidates")
                .addObject()
                .put("finishReason", "STOP")
                .putObject("content")
                .put("role", "model")
                .putArray("parts")
                .addObject()
                .put("text", "");
        last.putObject("usageMetadata")
                .put("promptTokenCount", usage.input() + usage.cached())
                .put("cachedContentTokenCount", usage.cached())
                .put("candidatesTokenCount", usage.output())
                .put("totalTokenCount", usage.total());
        return List.of(first, last);
    }

    /** A subagent must hand in its answer through a tool. */
    private static void say(ObjectNode part, String text, JsonNode request) {
        if (request.at("/tools/0/functionDeclarations")
                .valueStream()
                .anyMatch(tool -> tool.path("name").asString("").equals("complete_task"))) {
            call(part, "complete_task").putObject("result").put("response", text);
        } else {
            part.put("text", text);
        }
    }

    /** Returns the call's arguments, to be filled in. */
    private static ObjectNode call(ObjectNode part, String tool) {
        return part.putObject("functionCall").put("name", tool).putObject("args");
    }

    @Override
    public ObjectNode error(Fault fault, String message, Instant reset, Map<String, String> headers) {
        ObjectNode body = JsonNodeFactory.instance.objectNode();
        ObjectNode error = body.putObject("error")
                .put("code", fault.status)
                .put("message", message)
                .put(
                        "status",
                        switch (fault) {
                            case UNAUTHORIZED -> "UNAUTHENTICATED";
                            case RATE_LIMITED, USAGE_LIMIT -> "RESOURCE_EXHAUSTED";
                            case OVERLOADED, AT_CAPACITY -> "UNAVAILABLE";
                            case SERVER_ERROR, CUT_STREAM -> "INTERNAL";
                        });
        if (fault == Fault.USAGE_LIMIT) {
            error.putArray("details")
                    .addObject()
                    .put("@type", "type.googleapis.com/google.rpc.QuotaFailure")
                    .putArray("violations")
                    .addObject()
                    .put("quotaId", "RequestsPerDay");
        }
        return body;
    }
}
