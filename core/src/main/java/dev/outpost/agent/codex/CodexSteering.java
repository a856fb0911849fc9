package dev.outpost.agent.codex;

import dev.outpost.agent.adapter.JsonRpc;
import dev.outpost.agent.driver.SteeringMessage;
import dev.outpost.io.Json;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Hands messages to Codex, which takes one only while it has an active turn. */
final class CodexSteering {
    private final JsonRpc rpc;
    private final Map<String, SteeringMessage> unsent = new LinkedHashMap<>();
    private final Map<String, SteeringMessage> sent = new HashMap<>();
    private String threadId = "";
    private String turnId = "";

    CodexSteering(JsonRpc rpc) {
        this.rpc = rpc;
    }

    void add(SteeringMessage message) {
        unsent.put(UUID.randomUUID().toString(), message);
        flush();
    }

    void turnStarted(String threadId, String turnId) {
        this.threadId = threadId;
        this.turnId = turnId;
        flush();
    }

    void turnEnded() {
        turnId = "";
    }

    /** Takes an item that has entered the conversation. */
    void saw(JsonNode item) {
        Optional.ofNullable(sent.remove(item.path("clientId").asString(""))).ifPresent(SteeringMessage::delivered);
    }

    private void flush() {
        if (turnId.isEmpty()) {
            return;
        }
        unsent.forEach((id, message) -> {
            ObjectNode params = Json.object()
                    .put("threadId", threadId)
                    .put("expectedTurnId", turnId)
                    .put("clientUserMessageId", id);
            params.putArray("input").addObject().put("type", "text").put("text", message.text());
            sent.put(id, message);
            // One that came too late is refused, and gets a turn of its own.
            rpc.request("turn/steer", params, taken -> message.accepted(), refusal -> {});
        });
        unsent.clear();
    }
}
