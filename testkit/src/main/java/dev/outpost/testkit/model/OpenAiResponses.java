package dev.outpost.testkit.model;

import static dev.outpost.testkit.model.Protocol.typed;

import dev.outpost.result.Usage;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** OpenAI's Responses API, as Codex uses it. */
final class OpenAiResponses implements Protocol {
    @Override
    public List<ObjectNode> events(Step step, JsonNode request, int number) {
        Usage usage = ScriptedModel.USAGE_PER_RESPONSE;
        ObjectNode created = typed("response.created");
        created.putObject("response").put("id", "resp_" + number);
        ObjectNode completed = typed("response.completed");
        ObjectNode counts = completed
                .putObject("response")
                .put("id", "resp_" + number)
                .putObject("usage")
                .put("input_tokens", usage.input() + usage.cached())
                .put("output_tokens", usage.output())
                .put("total_tokens", usage.total());
        counts.putObject("input_tokens_details")
                .put("cached_tokens", usage.cached())
                .put("cache_write_tokens", ScriptedModel.CACHE_WRITES);
        ObjectNode item =
                step.callsTool() ? call(step, request, number).put("call_id", "call_" + number) : message(step, number);
        return List.of(created, typed("response.output_item.done").set("item", item), completed);
    }

    private static ObjectNode message(Step step, int number) {
        ObjectNode message = typed("message").put("id", "msg_" + number).put("role", "assistant");
        message.putArray("content").add(typed("output_text").put("text", step.text));
        return message;
    }

    private static ObjectNode call(Step step, JsonNode request, int number) {
        boolean knownModel = request.path("tools").isEmpty();
        if (step.action == Step.Action.DELEGATE) {
            ObjectNode task = Protocol.object().put("message", step.text);
            if (knownModel) {
                task.put("task_name", "task_" + number).put("fork_turns", "none");
            }
            return typed("function_call")
                    .put("namespace", knownModel ? "collaboration" : "multi_agent_v1")
                    .put("name", "spawn_agent")
                    .put("arguments", task.toString());
        }
        // Codex asks the model again after this time, and leaves the command running. Its default is ten seconds.
        String arguments = Protocol.object()
                .put("cmd", step.text)
                .put("yield_time_ms", step.action == Step.Action.RUN ? 30_000 : 250)
                .toString();
        if (!knownModel) {
            return typed("function_call").put("name", "exec_command").put("arguments", arguments);
        }
        // The models that Codex knows by name call their tools from a script.
        return typed("custom_tool_call")
                .put("name", "exec")
                .put("input", "text(await tools.exec_command(" + arguments + "))");
    }

    @Override
    public ObjectNode error(Fault fault, String message, Instant reset, Map<String, String> headers) {
        ObjectNode error = switch (fault) {
            case UNAUTHORIZED -> typed("invalid_request_error").put("code", "invalid_api_key");
            case RATE_LIMITED -> typed("requests").put("code", "rate_limit_exceeded");
            case USAGE_LIMIT -> typed("usage_limit_reached").put("resets_at", reset.getEpochSecond());
            case AT_CAPACITY -> typed("service_unavailable_error").put("code", "server_is_overloaded");
            case SERVER_ERROR, OVERLOADED, CUT_STREAM -> typed("server_error");
        };
        if (fault == Fault.USAGE_LIMIT) {
            headers.put("x-codex-primary-used-percent", "100");
            headers.put("x-codex-primary-window-minutes", "300");
            headers.put("x-codex-primary-reset-at", Long.toString(reset.getEpochSecond()));
        }
        return error.objectNode().set("error", error.put("message", message));
    }
}
