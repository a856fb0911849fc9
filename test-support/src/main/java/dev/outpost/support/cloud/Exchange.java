package dev.outpost.support.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.regex.MatchResult;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.websocket.server.ServerWebSocketContainer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * One request and its reply, which suffers the request's mishap. A route ends with {@link #json}, {@link #bytes},
 * {@link #end} or {@link #upgrade}, or throws a {@link Refusal}.
 */
final class Exchange {
    static final JsonMapper JSON = new JsonMapper();

    /** Unwinds a route whose reply was cut or stalled on purpose. */
    static final class Broken extends IOException {
        private static final long serialVersionUID = 1;
    }

    private final Request request;
    private final Response response;
    private final Callback done;
    private final ServerWebSocketContainer sockets;
    private final Executor background;
    private final byte[] body;
    private @Nullable MatchResult match;
    private @Nullable Mishap mishap;

    Exchange(Request request, Response response, Callback done, ServerWebSocketContainer sockets, Executor background)
            throws IOException {
        this.request = request;
        this.response = response;
        this.done = done;
        this.sockets = sockets;
        this.background = background;
        body = Content.Source.asInputStream(request).readAllBytes();
    }

    static Refusal serverError() {
        return new Refusal(500, "internal_server_error", "An unexpected error occurred.");
    }

    void routed(MatchResult match, @Nullable Mishap mishap) {
        this.match = match;
        this.mishap = mishap;
    }

    CloudStandIn.Request summary() {
        return new CloudStandIn.Request(
                request.getMethod() + " " + request.getHttpURI().getPathQuery(),
                new String(body, 0, Math.min(body.length, 65_536), UTF_8),
                Instant.now());
    }

    /** "METHOD /path". */
    String line() {
        return request.getMethod() + " " + request.getHttpURI().getDecodedPath();
    }

    /** A group of the route's regular expression. */
    String group(int number) {
        return requireNonNull(match).group(number);
    }

    @Nullable
    String query(String name) {
        return Request.extractQueryParameters(request).getValue(name);
    }

    @Nullable
    String header(String name) {
        return request.getHeaders().get(name);
    }

    boolean hasToken() {
        String token = String.valueOf(header("Authorization")).replaceFirst("^Bearer ", "");
        String[] parts = token.split("\\.", -1);
        // A JWT counts until it expires, if it has the token as its signature.
        return token.equals(CloudStandIn.TOKEN)
                || (parts.length == 3
                        && parts[2].equals(CloudStandIn.TOKEN)
                        && JSON.readTree(Base64.getUrlDecoder().decode(parts[1]))
                                        .path("exp")
                                        .asLong()
                                > Instant.now().getEpochSecond());
    }

    boolean wantsWebSocket() {
        return "websocket".equalsIgnoreCase(header("Upgrade"));
    }

    List<String> subprotocols() {
        return request.getHeaders().getCSV("Sec-WebSocket-Protocol", false);
    }

    byte[] body() {
        return body;
    }

    /** The body as a JSON object that may have only these fields. No body counts as an empty object. */
    Fields fields(String... known) {
        return new Fields(tree(), known);
    }

    JsonNode tree() {
        try {
            return body.length == 0 ? JSON.createObjectNode() : JSON.readTree(body);
        } catch (JacksonException e) {
            throw Refusal.badRequest("The body is not JSON: " + e.getOriginalMessage());
        }
    }

    void setHeader(String name, String value) {
        response.getHeaders().put(name, value);
    }

    void json(int status, Object value) throws IOException {
        bytes(status, "application/json", JSON.writeValueAsBytes(value));
    }

    /** A whole reply, which may be empty. */
    void bytes(int status, String contentType, byte[] content) throws IOException {
        begin(status, contentType);
        output(content);
        end();
    }

    /** Starts a streamed reply. Its headers leave with the first write, even an empty one. */
    void begin(int status, String contentType) {
        failAfterEffect();
        response.setStatus(status);
        setHeader("Content-Type", contentType);
    }

    /** Sends bytes that no mishap touches. */
    void write(byte[] bytes) throws IOException {
        Content.Sink.write(response, false, ByteBuffer.wrap(bytes));
    }

    /** Whether the next {@link #output} is where the reply breaks. */
    boolean breaks() {
        return mishap == Mishap.CUT || mishap == Mishap.STALL;
    }

    /** Sends bytes; or, if the reply is to be cut or stalled, half of them and nothing more. */
    void output(byte[] bytes) throws IOException {
        if (!breaks()) {
            write(bytes);
            return;
        }
        write(Arrays.copyOf(bytes, (bytes.length + 1) / 2));
        Broken broken = new Broken();
        if (mishap == Mishap.CUT) {
            fail(broken);
        }
        throw broken;
    }

    void end() {
        done.succeeded();
    }

    /** Answers 500 with the cause, or drops the connection if the reply has begun. */
    void fail(Throwable cause) {
        if (response.isCommitted()) {
            request.getConnectionMetaData().getConnection().getEndPoint().close();
        }
        done.failed(cause);
    }

    /** Accepts a WebSocket, and holds the conversation on a thread of its own. */
    void upgrade(@Nullable String subprotocol, Channel.Conversation conversation) {
        failAfterEffect();
        boolean upgraded = sockets.upgrade(
                (offer, acceptance, callback) -> {
                    acceptance.setExtensions(List.of());
                    if (subprotocol != null) {
                        acceptance.setAcceptedSubProtocol(subprotocol);
                    }
                    return new Channel(conversation, mishap, background).listener();
                },
                request,
                response,
                done);
        if (!upgraded) {
            throw Refusal.badRequest("Expected a WebSocket handshake.");
        }
    }

    private void failAfterEffect() {
        if (mishap == Mishap.ERROR_AFTER) {
            mishap = null;
            throw serverError();
        }
    }
}
