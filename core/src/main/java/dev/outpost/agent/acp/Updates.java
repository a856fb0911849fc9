package dev.outpost.agent.acp;

import dev.outpost.agent.adapter.ToolCalls;
import dev.outpost.agent.driver.Turn;
import dev.outpost.event.Event;
import dev.outpost.result.Usage;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Turns a session's updates into events. Text comes in fragments, and is passed on as whole messages. */
final class Updates {
    private static final int LONGEST_MESSAGE = 8 << 20;

    private final Turn turn;
    private final ToolCalls tools;
    private final StringBuilder text = new StringBuilder();
    /** The calls that are announced, but whose arguments the model is still writing. */
    private final Map<String, JsonNode> announced = new HashMap<>();

    private String answer = "";
    private Usage spent = Usage.NONE;

    Updates(Turn turn) {
        this.turn = turn;
        tools = new ToolCalls(turn);
    }

    static String kind(JsonNode update) {
        return update.path("sessionUpdate").asString("");
    }

    /** The fragment of the agent's message that the update holds, or empty text. */
    static String fragment(JsonNode update) {
        return kind(update).equals("agent_message_chunk")
                ? update.at("/content/text").asString("")
                : "";
    }

    void accept(JsonNode update) {
        text.append(fragment(update));
        boolean call = kind(update).equals("tool_call");
        if (call || text.length() > LONGEST_MESSAGE) {
            flush();
        }
        if (call || kind(update).equals("tool_call_update")) {
            tool(update, call);
        }
    }

    private void tool(JsonNode update, boolean first) {
        String id = update.path("toolCallId").asString("");
        String status = update.path("status").asString(first ? "pending" : "");
        if (first) {
            announced.put(id, update);
        }
        JsonNode call = announced.get(id);
        String command = update.at("/rawInput/command").asString("");
        // Not every agent says when a call begins to run, so any other than an unwritten command starts at once.
        boolean unwritten = first
                && status.equals("pending")
                && command.isEmpty()
                && update.path("kind").asString("").equals("execute");
        if (call != null && !unwritten && (first || !status.isEmpty() || !command.isEmpty())) {
            announced.remove(id);
            String kind = call.path("kind").asString("tool");
            String title = update.path("title").asString(call.path("title").asString(""));
            tools.start(id, kind.equals("execute") ? "shell" : kind, command.isEmpty() ? title : command);
        }
        if (status.equals("completed") || status.equals("failed")) {
            tools.finish(id, status.equals("failed"));
        }
    }

    void truncated(String line) {
        tools.finishTruncated(line);
    }

    void discardText() {
        text.setLength(0);
    }

    /** Passes on the text so far as a whole message. */
    void flush() {
        if (!text.toString().isBlank()) {
            answer = text.toString();
            turn.emit(new Event.Text(answer));
            turn.answer(answer);
        }
        discardText();
    }

    /** The last whole message. */
    String answer() {
        return answer;
    }

    void end() {
        flush();
        tools.abandon();
    }

    /** What a tool call's update shows as its output. */
    static String output(JsonNode update) {
        return update.at("/content/0/content/text").asString("");
    }

    /** Agents differ in whether the input includes cached tokens, and the output thoughts. The total shows which. */
    void usage(JsonNode usage, boolean runningTotal) {
        if (!usage.isObject()) {
            return;
        }
        long input = usage.path("inputTokens").asLong(0);
        long output = usage.path("outputTokens").asLong(0);
        long read = usage.path("cachedReadTokens").asLong(0);
        long written = usage.path("cachedWriteTokens").asLong(0);
        long rest = Math.max(0, usage.path("totalTokens").asLong(0) - input - output);
        long thoughts =
                rest == read + written && rest != usage.path("thoughtTokens").asLong(0)
                        ? 0
                        : Math.min(rest, usage.path("thoughtTokens").asLong(0));
        boolean cacheApart = rest - thoughts >= read + written;
        Usage reported = Usage.of(cacheApart ? input + written : Math.max(0, input - read), read, output + thoughts);
        if (runningTotal) {
            spent = Usage.NONE;
        }
        add(reported);
    }

    void add(Usage usage) {
        spent = spent.plus(usage);
        turn.emit(new Event.UsageReported(spent));
    }
}
