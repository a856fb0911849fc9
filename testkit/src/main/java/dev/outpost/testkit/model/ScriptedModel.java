package dev.outpost.testkit.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.outpost.result.Usage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * A model service that follows a script. It speaks Anthropic's Messages API, OpenAI's
 * Responses API and chat completions, and the Gemini API, and takes any key.
 * Each request gets the next step. The last step repeats, so a fault there lasts. A {@linkplain Step#delegate
 * subagent} has a script of its own.
 */
public final class ScriptedModel implements AutoCloseable {
    /** What every answer reports, in each protocol's own way of counting. */
    public static final Usage USAGE_PER_RESPONSE = Usage.of(100, 40, 20);

    /** The part of the input that is reported as written to a cache. */
    static final int CACHE_WRITES = 10;

    private static final JsonMapper JSON = new JsonMapper();
    private static final Map<String, Protocol> PROTOCOLS = Map.of(
            "/v1/messages",
            new AnthropicMessages(),
            "/v1/responses",
            new OpenAiResponses(),
            "/v1/chat/completions",
            new ChatCompletions(),
            ":streamGenerateContent",
            new GeminiContent());

    private final Script script;
    private final List<ModelRequest> requests = new ArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;
    private Instant reset = Instant.now().plus(Duration.ofHours(3)).truncatedTo(ChronoUnit.SECONDS);
    private Optional<Duration> limitLasts = Optional.empty();

    private ScriptedModel(InetAddress address, List<Step> script) throws IOException {
        this.script = new Script(script);
        server = HttpServer.create(new InetSocketAddress(address, 0), 0);
    }

    /** Listens on a free port of the loopback address, which suits the local provider. */
    public static ScriptedModel start(Step... script) {
        return start(InetAddress.getLoopbackAddress().getHostAddress(), script);
    }

    /** Listens on a free port of one of this machine's addresses, such as that of Docker's bridge. */
    public static ScriptedModel start(String address, Step... script) {
        try {
            ScriptedModel model = new ScriptedModel(InetAddress.getByName(address), List.of(script));
            model.server.createContext("/", model::serve);
            model.server.setExecutor(model.threads);
            model.server.start();
            return model;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Gives the conversation whose brief holds this text a script of its own, so that one model can serve several agents at once. */
    public ScriptedModel forBrief(String text, Step... steps) {
        script.add(text, List.of(steps));
        return this;
    }

    /** The base URL for Claude Code. */
    public URI anthropicUrl() {
        return url("");
    }

    /** The base URL for Gemini CLI. */
    public URI geminiUrl() {
        return url("");
    }

    /** The base URL for Codex, Copilot CLI, Kimi Code and OpenCode. */
    public URI openAiUrl() {
        return url("/v1");
    }

    /** The requests so far, with those of subagents, oldest first. */
    public synchronized List<ModelRequest> requests() {
        return List.copyOf(requests);
    }

    /**
     * Makes each {@link Fault#USAGE_LIMIT} name a reset this long after its request, rounded up to a second. Without this, the
     * reset is three hours after the start. The script alone decides whether a later request is refused.
     */
    public synchronized ScriptedModel limitLasts(Duration time) {
        limitLasts = Optional.of(time);
        return this;
    }

    /** The time that {@link Fault#USAGE_LIMIT} names. After {@link #limitLasts}, that of the last refusal. */
    public synchronized Instant limitResetsAt() {
        return reset;
    }

    private synchronized Instant resetFor(Fault fault) {
        if (fault == Fault.USAGE_LIMIT && limitLasts.isPresent()) {
            reset = Instant.now().plus(limitLasts.get()).plusNanos(999_999_999).truncatedTo(ChronoUnit.SECONDS);
        }
        return reset;
    }

    /** Stops listening, and drops the responses that a gate still holds. */
    @Override
    public void close() {
        threads.shutdownNow();
        server.stop(0);
    }

    private URI url(String path) {
        InetSocketAddress address = server.getAddress();
        try {
            return new URI("http", null, address.getAddress().getHostAddress(), address.getPort(), path, null, null);
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    private synchronized int record(ModelRequest request) {
        requests.add(request);
        return requests.size();
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Protocol protocol =
                    PROTOCOLS.get(exchange.getRequestURI().getPath().replaceFirst("^/v1beta/models/[^:]+", ""));
            if (protocol == null || !exchange.getRequestMethod().equals("POST")) {
                exchange.sendResponseHeaders(404, -1);
                return;
            }
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            ModelRequest request = new ModelRequest(exchange.getRequestHeaders(), body);
            int number = record(request);
            JsonNode json = JSON.readTree(body);
            Step step = script.next(json);
            if (step.gate != null) {
                step.gate.pass();
            }
            if (step.fault == null) {
                stream(exchange, protocol.events(step, json, number), protocol.end());
            } else if (step.fault == Fault.CUT_STREAM) {
                stream(exchange, protocol.events(step, json, number).subList(0, 1), "");
            } else {
                refuse(exchange, protocol, step.fault, request);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void refuse(HttpExchange exchange, Protocol protocol, Fault fault, ModelRequest request)
            throws IOException {
        String message = fault == Fault.UNAUTHORIZED
                ? "The key " + request.key().orElse("") + " is not valid."
                : "Scripted fault: " + fault + ".";
        Map<String, String> headers = new HashMap<>();
        String body = protocol.error(fault, message, resetFor(fault), headers).toString();
        headers.forEach(exchange.getResponseHeaders()::set);
        send(exchange, fault.status, "application/json", body);
    }

    private static void stream(HttpExchange exchange, List<ObjectNode> events, String end) throws IOException {
        String body = events.stream()
                .map(event ->
                        (event.has("type") ? "event: " + event.path("type").asString() + "\n" : "") + "data: " + event
                                + "\n\n")
                .collect(Collectors.joining());
        send(exchange, 200, "text/event-stream", body + end);
    }

    private static void send(HttpExchange exchange, int status, String type, String body) throws IOException {
        byte[] bytes = body.getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.sendResponseHeaders(status, bytes.length);
        exchange.getResponseBody().write(bytes);
    }
}
