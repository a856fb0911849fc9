package dev.outpost.testkit.model;

import static dev.outpost.testkit.model.Protocol.typed;

import dev.outpost.result.Usage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Anthropic's Messages API, as Claude Code uses it. */
final class AnthropicMessages implements Protocol {
    @Override
    public List<ObjectNode> events(Step step, JsonNode request, int number) {
        Usage usage = ScriptedModel.USAGE_PER_RESPONSE;
        ObjectNode message = typed("message")
                .put("id", "msg_" + number)
                .put("role", "assistant")
                .put("model", request.path("model").asString(""));
        message.putArray("content");
        message.putObject("usage")
                .put("input_tokens", usage.input() - ScriptedModel.CACHE_WRITES)
                .put("cache_creation_input_tokens", ScriptedModel.CACHE_WRITES)
                .put("cache_read_input_tokens", usage.cached())
                .put("output_tokens", 1);

        ObjectNode block = typed("text").put("text", "");
        ObjectNode delta = typed("text_delta").put("text", step.text);
        if (step.callsTool()) {
            block = typed("tool_use")
                    .put("id", "toolu_" + number)
                    .put("name", step.action == Step.Action.DELEGATE ? "Agent" : "Bash");
            block.putObject("input");
            delta = typed("input_json_delta")
                    .put("partial_json", arguments(step).toString());
        }

        ObjectNode end = typed("message_delta");
        end.putObject("delta").put("stop_reason", step.callsTool() ? "tool_use" : "end_turn");
        end.putObject("usage").put("output_tokens", usage.output());
        return List.of(
                typed("message_start").set("message", message),
                typed("content_block_start").put("index", 0).set("content_block", block),
                typed("content_block_delta").put("index", 0).set("delta", delta),
                typed("content_block_stop").put("index", 0),
                end,
                typed("message_stop"));
    }

    private static ObjectNode arguments(Step step) {
        return switch (step.action) {
            case DELEGATE -> Protocol.subagentArguments(step).put("run_in_background", true);
            case RUN_IN_BACKGROUND ->
                Protocol.object().put("command", step.text).put("run_in_background", true);
            default -> Protocol.object().put("command", step.text);
        };
    }

    @Override
    public ObjectNode error(Fault fault, String message, Instant reset, Map<String, String> headers) {
        if (fault == Fault.USAGE_LIMIT) {
            headers.put("anthropic-ratelimit-unified-status", "rejected");
            headers.put("anthropic-ratelimit-unified-representative-claim", "five_hour");
            headers.put("anthropic-ratelimit-unified-reset", Long.toString(reset.getEpochSecond()));
            headers.put(
                    "retry-after",
                    Long.toString(Duration.between(Instant.now(), reset).toSeconds()));
        }
        String type = switch (fault) {
            case UNAUTHORIZED -> "authentication_error";
            case RATE_LIMITED, USAGE_LIMIT -> "rate_limit_error";
            case OVERLOADED, AT_CAPACITY -> "overloaded_error";
            case SERVER_ERROR, CUT_STREAM -> "api_error";
        };
        return typed("error").set("error", typed(type).put("message", message));
    }
}
