package dev.outpost.testkit.model;

import dev.outpost.result.Usage;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** OpenAI's chat completions, as Copilot CLI, Kimi Code and OpenCode use them. */
final class ChatCompletions implements Protocol {
    @Override
    public List<ObjectNode> events(Step step, JsonNode request, int number) {
        ObjectNode first = chunk(request, number);
        ObjectNode delta = choice(first).putObject("delta").put("role", "assistant");
        if (step.callsTool()) {
            ObjectNode call = Protocol.typed("function").put("index", 0).put("id", "call_" + number);
            call.set("function", function(step, request));
            delta.putArray("tool_calls").add(call);
        } else {
            delta.put("content", step.text);
        }
        Usage usage = ScriptedModel.USAGE_PER_RESPONSE;
        ObjectNode last = chunk(request, number);
        choice(last)
                .put("finish_reason", step.callsTool() ? "tool_calls" : "stop")
                .putObject("delta");
        last.putObject("usage")
                .put("prompt_tokens", usage.input() + usage.cached())
                .put("completion_tokens", usage.output())
                .put("total_tokens", usage.total())
                .putObject("prompt_tokens_details")
                .put("cached_tokens", usage.cached());
        return List.of(first, last);
    }

    /** The three CLIs name their tools and arguments differently. The tools on offer show which one is asking. */
    private static ObjectNode function(Step step, JsonNode request) {
        List<String> tools = request.path("tools")
                .valueStream()
                .map(tool -> tool.at("/function/name").asString(""))
                .toList();
        boolean kimi = tools.contains("Bash");
        boolean copilot = tools.contains("read_bash");
        if (step.action == Step.Action.DELEGATE) {
            ObjectNode task = Protocol.subagentArguments(step);
            if (kimi) {
                return function("Agent", task.put("run_in_background", true));
            }
            return function(
                    "task",
                    copilot
                            ? task.put("name", "scripted")
                                    .put("agent_type", "general-purpose")
                                    .put("mode", "background")
                            : task.put("subagent_type", "general"));
        }
        ObjectNode command = Protocol.object().put("command", step.text).put("description", "Run the script");
        if (step.action == Step.Action.RUN_IN_BACKGROUND && kimi) {
            command.put("run_in_background", true);
        } else if (step.action == Step.Action.RUN_IN_BACKGROUND && copilot) {
            command.put("mode", "async");
        }
        return function(kimi ? "Bash" : "bash", command);
    }

    private static ObjectNode function(String name, ObjectNode arguments) {
        return Protocol.object().put("name", name).put("arguments", arguments.toString());
    }

    private static ObjectNode chunk(JsonNode request, int number) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("id", "chatcmpl-" + number)
                .put("object", "chat.completion.chunk")
                .put("created", 1)
                .put("model", request.path("model").asString(""));
    }

    private static ObjectNode choice(ObjectNode chunk) {
        return chunk.putArray("choices").addObject().put("index", 0).putNull("finish_reason");
    }

    @Override
    public String end() {
        return "data: [DONE]\n\n";
    }

    @Override
    public ObjectNode error(Fault fault, String message, Instant reset, Map<String, String> headers) {
        String code = switch (fault) {
            case UNAUTHORIZED -> "invalid_api_key";
            case RATE_LIMITED -> "rate_limit_exceeded";
            case USAGE_LIMIT -> "insufficient_quota";
            case AT_CAPACITY -> "server_is_overloaded";
            case SERVER_ERROR, OVERLOADED, CUT_STREAM -> "server_error";
        };
        return JsonNodeFactory.instance
                .objectNode()
                .set("error", Protocol.typed(code).put("code", code).put("message", message));
    }
}
