package dev.outpost.hosted;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.provider.Host;
import dev.outpost.provider.http.HostProxies;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Requests to one vendor, with bounded waits. A refusal for the rate is waited out, since such a request did nothing. */
public final class Service {
    public static final JsonMapper JSON = new JsonMapper();
    static final int ATTEMPTS = 6;

    private static final Duration LONGEST_WAIT = Duration.ofMinutes(2);
    private static final int LONGEST_BODY = 16 << 20;

    private final String title;
    private final Supplier<Credentials> credentials;
    private final HostProxies proxies;
    private final BiPredicate<String, Reply> mayPass;
    private final Map<String, String> headers;
    private final Duration patience;

    /** A bearer token, the variable that it came from, and what to do when it is rejected. */
    public record Credentials(String variable, String token, String remedy) {
        public Credentials(String variable, String token) {
            this(variable, token, "Check " + variable + " and what it may do.");
        }

        public Credentials {
            token = token.strip();
            if (!token.chars().allMatch(c -> c > ' ' && c < 127)) {
                throw new OutpostException(
                        ErrorCode.INVALID_INPUT,
                        variable + " holds a space or another character that no token has.",
                        "Copy it again, as one line.");
            }
        }

        @Override
        public String toString() {
            return variable;
        }
    }

    /** One request, with its content type and body. */
    public record Call(String method, String url, Map<String, String> headers, byte[] body) {
        public static Call get(String url) {
            return of("GET", url);
        }

        public static Call of(String method, String url) {
            return new Call(method, url, Map.of(), new byte[0]);
        }

        public static Call post(String url, JsonNode body) {
            return new Call("POST", url, Map.of("Content-Type", "application/json"), JSON.writeValueAsBytes(body));
        }
    }

    /** The start of an answer. The body is for a successful one; the caller closes it. */
    public record Streamed(Reply reply, Feed body) {}

    /**
     * Asks for the credentials at each request, so that they can be renewed.
     *
     * @param mayPass says, from its address and its reply, whether a refusal may be the vendor's own passing fault
     */
    public Service(
            String title,
            Host host,
            Supplier<Credentials> credentials,
            Map<String, String> headers,
            Duration patience,
            BiPredicate<String, Reply> mayPass) {
        this.title = title;
        this.proxies = new HostProxies(host);
        this.credentials = credentials;
        this.headers = Map.copyOf(headers);
        this.patience = patience;
        this.mayPass = mayPass;
    }

    public static ObjectNode object() {
        return JSON.createObjectNode();
    }

    public static String encode(String value) {
        return URLEncoder.encode(value, UTF_8).replace("+", "%20");
    }

    public Duration patience() {
        return patience;
    }

    /** Sends a request that must not take effect twice. The reply may be {@linkplain Reply#uncertain uncertain}. */
    public Reply once(Call call) {
        Streamed answer = open(call);
        try (Feed body = answer.body()) {
            return answer.reply().ok() ? new Reply(answer.reply().status(), text(body)) : answer.reply();
        } catch (IOException e) {
            return new Reply(0, String.valueOf(e.getMessage()));
        }
    }

    /** Sends a request that can safely be repeated, until the reply is certain or the attempts are used up. */
    public Reply send(Call call) {
        return repeat(() -> once(call));
    }

    public static Reply repeat(Supplier<Reply> request) {
        for (int attempt = 1; ; attempt++) {
            Reply reply = request.get();
            if (!reply.uncertain() || attempt == ATTEMPTS) {
                return reply;
            }
            Waits.sleep(Waits.backoff(attempt));
        }
    }

    /** The JSON of a reply that must be a success. The action completes "could not". */
    public JsonNode require(String action, Reply reply) {
        if (!reply.ok()) {
            throw failure(action, reply);
        }
        return reply.json();
    }

    public OutpostException failure(String action, Reply reply) {
        Credentials used = credentials.get();
        String message = title + " could not " + action + " (" + reply.reason().replace(used.token(), "***") + ").";
        return switch (reply.status()) {
            case 401, 403 -> new OutpostException(ErrorCode.AUTHENTICATION_FAILED, message, used.remedy());
            case 407 ->
                new OutpostException(
                        ErrorCode.AUTHENTICATION_FAILED,
                        message,
                        "Put your proxy's login in HTTPS_PROXY, like http://USER:PASSWORD@proxy.example.com:3128");
            case 400, 422 ->
                new OutpostException(
                        ErrorCode.UNSUPPORTED,
                        message,
                        "Check the provider's settings and the egress rule against your plan.");
            default ->
                new OutpostException(ErrorCode.PROVIDER_UNAVAILABLE, message, "Check the service with: outpost doctor");
        };
    }

    public Streamed open(Call call) {
        // First, since any use of the HTTP client fixes whether a tunnel gets the login.
        Route route = Route.to(URI.create(call.url()), proxies);
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(call.url()))
                .method(call.method(), HttpRequest.BodyPublishers.ofByteArray(call.body()))
                // A large body gets time for a slow line.
                .timeout(patience.plusSeconds(call.body().length / 50_000));
        route.addLogin(request::header);
        addHeaders(request::header);
        call.headers().forEach(request::header);
        for (int attempt = 1; ; attempt++) {
            Feed body = new Feed(patience);
            try {
                HttpResponse<java.util.concurrent.Flow.Publisher<List<ByteBuffer>>> response =
                        route.client().send(request.build(), HttpResponse.BodyHandlers.ofPublisher());
                Reply reply = new Reply(response.statusCode(), "");
                if (response.body() == null) {
                    // A proxy has refused the tunnel.
                    return new Streamed(reply, body);
                }
                response.body().subscribe(body.subscriber());
                if (!reply.ok()) {
                    try (body) {
                        reply = new Reply(reply.status(), text(body));
                    }
                }
                if (!waitedOut(call.url(), reply, response.headers(), attempt)) {
                    return new Streamed(reply, body);
                }
            } catch (IOException e) {
                return new Streamed(unanswered(call.url(), route, e), body);
            } catch (InterruptedException e) {
                throw Waits.cancelled();
            }
        }
    }

    /** Opens a WebSocket that delivers to the listener. With the credential only if it is the vendor's own address. */
    Reply connect(String url, boolean authorized, List<String> subprotocols, WebSocket.Listener listener) {
        Route route = Route.to(URI.create(url.replaceFirst("^ws", "http")), proxies);
        WebSocket.Builder builder = route.client().newWebSocketBuilder().connectTimeout(patience);
        route.addLogin(builder::header);
        if (authorized) {
            addHeaders(builder::header);
        }
        if (!subprotocols.isEmpty()) {
            builder.subprotocols(
                    subprotocols.get(0), subprotocols.stream().skip(1).toArray(String[]::new));
        }
        for (int attempt = 1; ; attempt++) {
            try {
                builder.buildAsync(URI.create(url.replaceFirst("^http", "ws")), listener)
                        .get();
                return new Reply(200, "");
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof java.net.http.WebSocketHandshakeException refusal)) {
                    return unanswered(url, route, e);
                }
                Reply reply = new Reply(
                        refusal.getResponse().statusCode(),
                        String.valueOf(refusal.getResponse().body()));
                if (!waitedOut(url, reply, refusal.getResponse().headers(), attempt)) {
                    return reply;
                }
            } catch (InterruptedException e) {
                throw Waits.cancelled();
            }
        }
    }

    private void addHeaders(BiConsumer<String, String> header) {
        headers.forEach(header);
        header.accept("Authorization", "Bearer " + credentials.get().token());
    }

    /** Daytona names the limit in the header's name, as in {@code Retry-After-sandbox-create}. */
    private boolean waitedOut(String url, Reply reply, HttpHeaders answered, int attempt) {
        if (attempt < ATTEMPTS && mayPass.test(url, reply)) {
            Waits.sleep(Waits.backoff(attempt));
            return true;
        }
        if (reply.status() != 429) {
            return false;
        }
        Duration wait = answered.map().entrySet().stream()
                .filter(header -> header.getKey().toLowerCase(Locale.ROOT).startsWith("retry-after"))
                .flatMap(header -> header.getValue().stream())
                .filter(seconds -> seconds.matches("[0-9]{1,9}"))
                .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)))
                .max(Comparator.naturalOrder())
                .orElse(Waits.backoff(attempt + 2));
        if (wait.compareTo(LONGEST_WAIT) > 0 || attempt == 2 * ATTEMPTS) {
            throw new OutpostException(
                    ErrorCode.PROVIDER_UNAVAILABLE,
                    title + "'s rate limit is reached, and it asks for a wait of " + wait.toSeconds() + " seconds.",
                    "Try again then, with fewer runs at once.");
        }
        Waits.sleep(wait);
        return true;
    }

    /** Only the host is named, since an address may hold a token. */
    private static Reply unanswered(String url, Route route, Exception cause) {
        Throwable root =
                cause instanceof ExecutionException ? Objects.requireNonNullElse(cause.getCause(), cause) : cause;
        return new Reply(
                0,
                "no answer from " + URI.create(url).getHost() + route.describe() + ": "
                        + root.getClass().getSimpleName());
    }

    private static String text(Feed body) throws IOException {
        return new String(body.readNBytes(LONGEST_BODY), UTF_8);
    }
}
