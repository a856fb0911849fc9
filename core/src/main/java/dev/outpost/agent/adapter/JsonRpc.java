package dev.outpost.agent.adapter;

import dev.outpost.agent.driver.Turn;
import dev.outpost.io.Json;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The client's end of JSON-RPC with one message on each line. */
public final class JsonRpc {
    private static final int METHOD_NOT_FOUND = -32601;

    private record Pending(Consumer<JsonNode> result, Consumer<JsonNode> error) {}

    private final Turn turn;
    private final BiConsumer<String, JsonNode> notifications;
    private final Map<Long, Pending> pending = new HashMap<>();
    private long lastId;

    /** The listener gets each notification's method and parameters. */
    public JsonRpc(Turn turn, BiConsumer<String, JsonNode> notifications) {
        this.turn = turn;
        this.notifications = notifications;
    }

    public void request(String method, JsonNode params, Consumer<JsonNode> result, Consumer<String> error) {
        call(method, params, result, inWords(error));
    }

    /** A request whose caller needs the whole error, with its code. */
    public void call(String method, JsonNode params, Consumer<JsonNode> result, Consumer<JsonNode> error) {
        send(register(method, params, new Pending(result, error)));
    }

    private static Consumer<JsonNode> inWords(Consumer<String> listener) {
        return error -> listener.accept(error.path("message").asString(""));
    }

    /** Answers a request of the agent's, which {@link #receive} would refuse. */
    public void answer(JsonNode request, JsonNode result) {
        send(Json.object().set("id", request.get("id")).set("result", result));
    }

    /** Sends the request after a pause. Only the sending happens on another thread. */
    public void requestAfter(Duration pause, String method, JsonNode params, Consumer<String> error) {
        ObjectNode request = register(method, params, new Pending(result -> {}, inWords(error)));
        CompletableFuture.delayedExecutor(pause.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
                .execute(() -> send(request));
    }

    private ObjectNode register(String method, JsonNode params, Pending answer) {
        pending.put(++lastId, answer);
        return Json.object().put("id", lastId).put("method", method).set("params", params);
    }

    public void notification(String method) {
        send(Json.object().put("method", method));
    }

    public void receive(JsonNode message) {
        String method = message.path("method").asString("");
        if (method.isEmpty()) {
            answered(message);
        } else if (message.hasNonNull("id")) {
            // Nobody is there to answer a question, and the agent would wait for ever.
            ObjectNode refusal = Json.object().set("id", message.get("id"));
            refusal.putObject("error").put("code", METHOD_NOT_FOUND).put("message", "This run is unattended.");
            send(refusal);
        } else {
            notifications.accept(method, message.path("params"));
        }
    }

    private void answered(JsonNode message) {
        if (!message.has("result") && !message.has("error")) {
            return;
        }
        Pending request = pending.remove(message.path("id").asLong(0));
        if (request == null) {
            return;
        }
        if (message.hasNonNull("error")) {
            request.error().accept(message.path("error"));
        } else {
            request.result().accept(message.path("result"));
        }
    }

    private void send(ObjectNode message) {
        turn.send(message.put("jsonrpc", "2.0") + "\n");
    }
}
