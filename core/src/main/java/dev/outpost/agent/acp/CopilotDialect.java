package dev.outpost.agent.acp;

import dev.outpost.agent.driver.Turn;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Copilot CLI's own messages pose as the model's text, and it answers a prompt only when its background work has ended. Its
 * session events, an extension, tell which text is the model's and when the model is only waiting.
 */
final class CopilotDialect implements Dialect {
    private static final String EXTENSION = "github.com/copilot";
    private static final List<String> EVENTS = List.of(
            "assistant.message",
            "assistant.turn_start",
            "assistant.idle",
            "subagent.started",
            "subagent.completed",
            "subagent.failed");
    private static final String ERROR = "Error: ";
    /** The last line of a shell tool's output, such as {@code <command started in background with shellId: 0>}. */
    private static final Pattern SHELL_STATE = Pattern.compile("<(?:[a-z ]+ with )?(?:shellId|id): ([^ >]+)");

    private final Turn turn;
    /** The commands of the calls that have not returned, by the call's id. */
    private final Map<String, String> calls = new HashMap<>();
    /** The commands that run in the background, by the shell's id. */
    private final Map<String, String> attached = new LinkedHashMap<>();
    /** The same for those that the CLI does not wait for. */
    private final Map<String, String> detached = new LinkedHashMap<>();

    private final Map<String, String> subagents = new LinkedHashMap<>();
    private String lastFragment = "";
    private String lastOfModel = "";

    CopilotDialect(Turn turn) {
        this.turn = turn;
    }

    @Override
    public void extend(ObjectNode clientCapabilities) {
        EVENTS.forEach(
                clientCapabilities.putObject("_meta").putObject(EXTENSION).putArray("events")::add);
    }

    @Override
    public boolean followsDirectory() {
        return true;
    }

    @Override
    public boolean usageIsRunningTotal() {
        return true;
    }

    @Override
    public boolean endsReply(String method, JsonNode event) {
        if (!method.equals(EXTENSION + "/sessionEvent")) {
            return false;
        }
        JsonNode data = event.path("data");
        String call = data.path("toolCallId").asString("");
        boolean own = !event.hasNonNull("agentId");
        switch (event.path("type").asString("")) {
            case "assistant.message" -> lastOfModel = data.path("content").asString("");
            case "subagent.started" ->
                subagents.put(call, data.path("agentDescription").asString("a subagent"));
            case "subagent.completed", "subagent.failed" -> subagents.remove(call);
            case "assistant.turn_start" -> {
                if (own) {
                    turn.waitsFor(List.of());
                }
            }
            case "assistant.idle" -> {
                // It is aborted when a reminder ends the wait.
                if (own && !data.path("aborted").asBoolean(false)) {
                    turn.waitsFor(Stream.of(attached, detached, subagents)
                            .flatMap(work -> work.values().stream())
                            .toList());
                    return true;
                }
            }
            default -> {}
        }
        return false;
    }

    @Override
    public Optional<String> retryIn(JsonNode update) {
        followShells(update);
        // Each message of the CLI's own is one fragment.
        String fragment = Updates.fragment(update);
        if (!fragment.isEmpty() || Updates.kind(update).equals("tool_call")) {
            lastFragment = fragment;
        }
        return fragment.startsWith("Info: ") && fragment.endsWith(" Retrying...")
                ? Optional.of(fragment.replaceAll("^Info: | Retrying\\.\\.\\.$", ""))
                : Optional.empty();
    }

    private void followShells(JsonNode update) {
        String call = update.path("toolCallId").asString("");
        JsonNode input = update.path("rawInput");
        if (input.has("command") || input.has("shellId")) {
            calls.put(call, input.path("command").asString("a command"));
        }
        String command = update.path("status").asString("").matches("completed|failed") ? calls.remove(call) : null;
        String output = Updates.output(update).strip();
        String state = output.substring(output.lastIndexOf('\n') + 1);
        Matcher shell = SHELL_STATE.matcher(state);
        if (command == null || !shell.lookingAt()) {
            return;
        }
        if (state.contains(" started in ") || state.contains(" still running")) {
            (state.contains("detached ") ? detached : attached).putIfAbsent(shell.group(1), command);
        } else {
            attached.remove(shell.group(1));
            detached.remove(shell.group(1));
        }
    }

    /** Another prompt aborts the one that is open, and with it the subagents. */
    @Override
    public boolean canBeReminded() {
        return subagents.isEmpty();
    }

    @Override
    public void answered(Reply reply) {
        attached.clear();
        subagents.clear();
        if (detached.isEmpty() || failed()) {
            reply.finish();
        } else {
            // The CLI notices that such a command has ended only during a prompt, so this lasts until the reminder.
            turn.waitsFor(List.copyOf(detached.values()));
        }
    }

    private boolean failed() {
        return lastFragment.startsWith(ERROR) && !lastOfModel.endsWith(lastFragment);
    }

    @Override
    public Optional<AcpError> hiddenError(String answer) {
        return failed()
                ? Optional.of(
                        new AcpError(0, lastFragment.substring(ERROR.length()).replaceAll("\\s+", " ")))
                : Optional.empty();
    }
}
