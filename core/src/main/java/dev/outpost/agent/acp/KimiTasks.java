package dev.outpost.agent.acp;

import dev.outpost.io.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * What Kimi Code's journal says about its background tasks.
 *
 * @param running the descriptions of those that have not ended
 * @param replying whether the model is in the middle of a reply
 * @param any whether the conversation has had a task at all
 */
record KimiTasks(List<String> running, boolean replying, boolean any) {
    static KimiTasks read(String journal) {
        Map<String, String> running = new LinkedHashMap<>();
        boolean replying = false;
        boolean any = false;
        for (JsonNode entry :
                journal.lines().flatMap(line -> Json.parseObject(line).stream()).toList()) {
            String task = entry.at("/info/taskId").asString("");
            switch (entry.path("type").asString("")) {
                case "agent.turn.started" -> replying = true;
                case "turn.ended" -> replying = false;
                case "task.started" -> {
                    any = true;
                    running.put(
                            task,
                            entry.at("/info/command")
                                    .asString(entry.at("/info/description").asString(task)));
                }
                case "task.terminated" -> running.remove(task);
                default -> {}
            }
        }
        return new KimiTasks(List.copyOf(running.values()), replying, any);
    }
}
