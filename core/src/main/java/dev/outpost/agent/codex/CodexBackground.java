package dev.outpost.agent.codex;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Follows the commands and subagents that Codex has running. Its own turn may end before they do. */
final class CodexBackground {
    private record Command(String thread, String text) {}

    private final Map<String, Command> commands = new LinkedHashMap<>();
    /** The threads of the subagents that are at work. */
    private final Set<String> subagents = new HashSet<>();

    private final Set<String> knownSubagents = new HashSet<>();

    void itemStarted(String thread, JsonNode item) {
        if (item.path("type").asString("").equals("commandExecution")) {
            commands.put(
                    item.path("id").asString(""),
                    new Command(thread, item.path("command").asString("")));
        }
    }

    void itemCompleted(JsonNode item) {
        commands.remove(item.path("id").asString(""));
        // Codex reports a new subagent in one of two ways, depending on the model.
        String type = item.path("type").asString("");
        if (type.equals("collabAgentToolCall") && item.path("tool").asString("").equals("spawnAgent")) {
            item.path("receiverThreadIds").forEach(thread -> spawned(thread.asString("")));
        } else if (type.equals("subAgentActivity")
                && item.path("kind").asString("").equals("started")) {
            spawned(item.path("agentThreadId").asString(""));
        }
    }

    /** An item's end was too long to read. Its id is near the start. */
    void itemCompletedTruncated(String line) {
        commands.keySet().removeIf(id -> line.contains('"' + id + '"'));
    }

    /** A subagent counts from here, since its first turn may start only after its parent's has ended. */
    private void spawned(String thread) {
        if (knownSubagents.add(thread)) {
            subagents.add(thread);
        }
    }

    void subagentStarted(String thread) {
        knownSubagents.add(thread);
        subagents.add(thread);
    }

    void subagentEnded(String thread) {
        subagents.remove(thread);
    }

    /** The ids of the thread's commands that are still running. */
    List<String> commandsOf(String thread) {
        return commands.entrySet().stream()
                .filter(entry -> entry.getValue().thread().equals(thread))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Names what is running, without the commands of a subagent that is still there to wait for them. */
    List<String> running() {
        return Stream.concat(
                        commands.values().stream()
                                .filter(command -> !subagents.contains(command.thread()))
                                .map(Command::text),
                        subagents.stream().map(thread -> "subagent " + thread))
                .toList();
    }
}
