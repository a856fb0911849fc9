package dev.outpost.agent.codex;

import dev.outpost.agent.adapter.BackgroundMessages;
import dev.outpost.agent.adapter.Failures;
import dev.outpost.agent.adapter.JsonRpc;
import dev.outpost.agent.adapter.ToolCalls;
import dev.outpost.agent.driver.Dialogue;
import dev.outpost.agent.driver.SteeringMessage;
import dev.outpost.agent.driver.Turn;
import dev.outpost.event.Event;
import dev.outpost.io.Json;
import dev.outpost.result.Usage;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One turn of Codex, in a new or resumed thread of its app server. If the model ends its reply with background work running,
 * the turn waits for that work and then asks the model to finish, which Codex does not do by itself.
 */
final class CodexDialogue implements Dialogue {
    private static final int THROTTLE_RETRIES = 4;

    private final List<String> command;
    private final ObjectNode thread;
    private final Failures failures;
    private final Turn turn;
    private final ToolCalls tools;
    private final JsonRpc rpc;
    private final CodexSteering steering;
    private final CodexBackground background = new CodexBackground();
    private final Map<String, Usage> usageByThread = new HashMap<>();
    private String threadId = "";
    private boolean started;
    private boolean waiting;
    private int rejections;
    private int throttles;
    private @Nullable Instant reset;

    CodexDialogue(List<String> command, ObjectNode thread, Failures failures, Turn turn) {
        this.command = List.copyOf(command);
        this.thread = thread.deepCopy().put("cwd", turn.directory());
        this.failures = failures;
        this.turn = turn;
        this.tools = new ToolCalls(turn);
        this.rpc = new JsonRpc(turn, this::notified);
        this.steering = new CodexSteering(rpc);
    }

    @Override
    public List<String> command() {
        return command;
    }

    @Override
    public void begin() {
        ObjectNode hello = Json.object();
        hello.putObject("clientInfo").put("name", "outpost").put("version", "1");
        request("initialize", hello, ready -> {
            rpc.notification("initialized");
            turn.conversation().ifPresent(id -> {
                threadId = id;
                thread.put("threadId", id).put("excludeTurns", true);
            });
            request(threadId.isEmpty() ? "thread/start" : "thread/resume", thread, started -> {
                threadId = started.at("/thread/id").asString("");
                turn.conversationIs(threadId);
                say(turn.brief());
            });
        });
    }

    @Override
    public void steer(SteeringMessage message) {
        if (waiting) {
            say(message.text());
            message.delivered();
        } else {
            steering.add(message);
        }
    }

    @Override
    public boolean remind(String text) {
        say(text);
        return true;
    }

    private void say(String text) {
        stopWaiting();
        ObjectNode params = Json.object().put("threadId", threadId);
        params.putArray("input").addObject().put("type", "text").put("text", text);
        request("turn/start", params, accepted -> {});
    }

    private void stopWaiting() {
        waiting = false;
        turn.waitsFor(List.of());
    }

    private void request(String method, JsonNode params, Consumer<JsonNode> then) {
        rpc.request(method, params, then, error -> turn.fail(failures.failed(error)));
    }

    @Override
    public void line(String line) {
        Optional<JsonNode> message = Json.parseObject(line);
        if (message.isPresent()) {
            rpc.receive(message.get());
        } else if (line.startsWith("{") && line.contains("\"item/completed\"")) {
            tools.finishTruncated(line);
            background.itemCompletedTruncated(line);
        }
        if (waiting) {
            List<String> running = background.running();
            if (running.isEmpty()) {
                say(BackgroundMessages.ENDED);
            } else {
                turn.waitsFor(running);
            }
        }
    }

    private void notified(String method, JsonNode params) {
        // Subagents have threads of their own. Their work and tokens count, but their text and end are not the turn's.
        String sender = params.path("threadId").asString("");
        boolean own = sender.equals(threadId);
        switch (method) {
            case "item/started" -> {
                background.itemStarted(sender, params.path("item"));
                started(params.path("item"));
            }
            case "item/completed" -> {
                background.itemCompleted(params.path("item"));
                completed(params.path("item"), own);
            }
            case "thread/tokenUsage/updated" -> usage(params, own);
            case "account/rateLimits/updated" -> limits(params.path("rateLimits"));
            case "error" -> {
                if (params.path("willRetry").asBoolean(false)) {
                    retry(CodexError.of(params.path("error")));
                }
            }
            case "turn/started" -> {
                if (own) {
                    stopWaiting();
                    started = true;
                    steering.turnStarted(threadId, params.at("/turn/id").asString(""));
                } else {
                    background.subagentStarted(sender);
                }
            }
            case "turn/completed" -> {
                // As calls they are over. Left open, they would pause the idle limit for as long as they run.
                background.commandsOf(sender).forEach(id -> tools.finish(id, false));
                if (own) {
                    steering.turnEnded();
                    ended(params.path("turn"));
                } else {
                    background.subagentEnded(sender);
                }
            }
            default -> {}
        }
    }

    private void started(JsonNode item) {
        String id = item.path("id").asString("");
        switch (item.path("type").asString("")) {
            case "userMessage" -> steering.saw(item);
            case "commandExecution" ->
                tools.start(id, "shell", item.path("command").asString(""));
            case "fileChange" ->
                tools.start(id, "edit", String.join(", ", item.path("changes").findValuesAsString("path")));
            case "webSearch" -> tools.start(id, "search", item.path("query").asString(""));
            case "mcpToolCall", "dynamicToolCall", "collabAgentToolCall" ->
                tools.start(
                        id,
                        item.path("tool").asString("tool"),
                        item.path("server").asString(""));
            default -> {}
        }
    }

    private void completed(JsonNode item, boolean own) {
        if (own && item.path("type").asString("").equals("agentMessage")) {
            String text = item.path("text").asString("");
            turn.emit(new Event.Text(text));
            turn.answer(text);
        }
        tools.finish(
                item.path("id").asString(""),
                !item.path("status").asString("completed").equals("completed"));
    }

    private void usage(JsonNode params, boolean own) {
        Usage total = counts(params.at("/tokenUsage/total"));
        // A thread that is resumed repeats its last report before the turn starts.
        Usage usage = own ? turn.ownShare(total, started ? counts(params.at("/tokenUsage/last")) : Usage.NONE) : total;
        Usage before = usageByThread.put(params.path("threadId").asString(""), usage);
        // Only a count that grew shows that the model answered.
        if (usage.total() > (before == null ? 0 : before.total())) {
            rejections = 0;
            throttles = 0;
        }
        turn.emit(new Event.UsageReported(usageByThread.values().stream().reduce(Usage.NONE, Usage::plus)));
    }

    /** Codex counts cached tokens inside the input. */
    private static Usage counts(JsonNode tokens) {
        long cached = tokens.path("cachedInputTokens").asLong(0);
        return Usage.of(
                Math.max(0, tokens.path("inputTokens").asLong(0) - cached),
                cached,
                tokens.path("outputTokens").asLong(0));
    }

    private void limits(JsonNode limits) {
        reset = Stream.of(limits.path("primary"), limits.path("secondary"))
                .filter(window -> window.path("usedPercent").asInt(0) >= 100 && window.hasNonNull("resetsAt"))
                .map(window -> Instant.ofEpochSecond(window.path("resetsAt").asInt(0)))
                .max(Comparator.naturalOrder())
                .orElse(null);
    }

    private void retry(CodexError error) {
        // The first retry after a 401 may carry a refreshed login.
        if (error.rejected() && ++rejections > 1) {
            fail(error);
        } else {
            turn.emit(failures.retrying(error.detail()));
        }
    }

    private void ended(JsonNode ended) {
        String status = ended.path("status").asString("");
        if (status.equals("completed")) {
            waiting = !background.running().isEmpty();
            if (!waiting) {
                tools.abandon();
                turn.succeed();
            }
        } else if (ended.hasNonNull("error")) {
            CodexError error = CodexError.of(ended.path("error"));
            if ((error.throttled() || error.atCapacity()) && throttles < THROTTLE_RETRIES) {
                continueLater(error);
            } else {
                fail(error);
            }
        } else {
            fail(new CodexError("", 0, "its turn ended as '" + status + "'"));
        }
    }

    /** Codex gives up at the first 429 or capacity error. A turn without input makes it ask again, after 1, 2, 4 and 8 seconds. */
    private void continueLater(CodexError error) {
        Duration pause = Duration.ofSeconds(1L << throttles++);
        turn.emit(failures.retrying("the model service " + (error.atCapacity() ? "is at capacity" : "answered HTTP 429")
                + " (retry " + throttles + " of " + THROTTLE_RETRIES + ")"));
        ObjectNode params = Json.object().put("threadId", threadId);
        params.putArray("input");
        rpc.requestAfter(pause, "turn/start", params, refusal -> fail(error));
    }

    private void fail(CodexError error) {
        tools.abandon();
        if (error.rejected()) {
            turn.fail(failures.rejected(error.detail()));
        } else if (error.exhausted() || error.throttled()) {
            turn.fail(failures.limited(error.detail(), reset));
        } else if (error.outage()) {
            turn.fail(failures.unavailable(error.detail()));
        } else {
            turn.fail(failures.failed(error.detail()));
        }
    }
}
