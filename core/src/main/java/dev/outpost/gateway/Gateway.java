package dev.outpost.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.Threads;
import dev.outpost.provider.Destination;
import dev.outpost.provider.Host;
import dev.outpost.provider.http.HostProxies;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.URL;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSocketFactory;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.MessageConstraintException;
import org.apache.hc.core5.http.impl.EnglishReasonPhraseCatalog;
import org.apache.hc.core5.http.message.BasicHttpResponse;

/**
 * An HTTP proxy for one sandbox. A connection carries one thing: a tunnel, a request for an {@code http} URL, or a request
 * for a bare path, which is meant for the model. Thread-safe.
 */
public final class Gateway {
    private static final Pattern URL = Pattern.compile("(?i)http://([^/?#]*+)/?+([^#]*+).*");

    private record Policy(Rules rules, Optional<Broker> broker) {}

    private final Dialer dialer;
    private final Rules.Resolver resolver;
    private final Consumer<Refusal> refused;
    private volatile Policy policy;

    /** It allows nothing yet. */
    public Gateway(Host host, Consumer<Refusal> refused) {
        this(host, refused, InetAddress::getAllByName, () -> (SSLSocketFactory) SSLSocketFactory.getDefault());
    }

    Gateway(Host host, Consumer<Refusal> refused, Rules.Resolver resolver, Supplier<SSLSocketFactory> tls) {
        this.refused = refused;
        this.resolver = resolver;
        dialer = new Dialer(new HostProxies(host), tls);
        policy = new Policy(new Rules(List.of(), resolver), Optional.empty());
    }

    /** Fails if one of the host's proxy variables cannot be used. */
    public static void checkProxies(Host host) {
        new HostProxies(host).checkAll();
    }

    /** The host's proxy for this endpoint, as {@code HOST:PORT}. Fails if the variable that names it cannot be used. */
    public static Optional<String> proxyFor(Host host, URI endpoint) {
        return Upstream.choose(
                        new HostProxies(host),
                        Target.of(endpoint),
                        endpoint.getScheme().equals("https"))
                .map(Upstream::toString);
    }

    /** The rule for an endpoint's host and port alone. */
    public static Destination only(URI endpoint) {
        return Destination.parse(Target.of(endpoint).toString());
    }

    /** Applies to connections made from now on. A broker's endpoints must be among the allowed. */
    public void allowOnly(List<Destination> allowed, Optional<Broker> broker) {
        policy = new Policy(new Rules(allowed, resolver), broker);
    }

    /** The same, and every other destination but this machine's loopback. */
    public void allowAll(List<Destination> evenIfLoopback, Optional<Broker> broker) {
        policy = new Policy(new Rules(evenIfLoopback, resolver, true), broker);
    }

    void serve(Client client) {
        Wire wire = new Wire(client.in(), client.out());
        try {
            route(client, wire, wire.readRequest(), policy);
        } catch (Refusal refusal) {
            refused.accept(refusal);
            answer(wire, 403, String.valueOf(refusal.getMessage()));
        } catch (HttpException | MessageConstraintException e) {
            answer(wire, 400, "Outpost's gateway cannot read this: " + e.getMessage());
        } catch (IOException | OutpostException e) {
            if (e instanceof OutpostException failure && failure.code() == ErrorCode.AUTHENTICATION_FAILED) {
                answer(wire, 401, failure.message());
                return;
            }
            answer(wire, 502, "Outpost's gateway could not reach the server: " + e.getMessage());
        }
    }

    private void route(Client client, Wire wire, Wire.Request request, Policy now)
            throws IOException, HttpException, Refusal {
        if (request.method().equals("CONNECT")) {
            Target target = Target.parse(request.target(), 443);
            try (Dialer.Line server = dialer.dial(client, target, now.rules().check(target), Dialer.Use.TUNNEL)) {
                tunnel(wire, server);
            }
            return;
        }
        Matcher url = URL.matcher(request.target());
        Optional<URI> model = now.broker().flatMap(broker -> broker.endpointFor(request));
        if (model.isEmpty() && !url.matches()) {
            answer(wire, 404, "Outpost's gateway takes CONNECT, http:// URLs, and paths under the model's endpoint.");
            return;
        }
        Target target = model.isPresent() ? Target.of(model.get()) : Target.parse(url.group(1), 80);
        boolean tls =
                model.filter(endpoint -> endpoint.getScheme().equals("https")).isPresent();
        Optional<Broker.Key> key = model.flatMap(endpoint -> now.broker()).map(Broker::key);
        Dialer.Line server;
        try {
            server = dialer.dial(client, target, now.rules().check(target), tls ? Dialer.Use.HTTPS : Dialer.Use.HTTP);
        } catch (IOException | HttpException e) {
            throw new IOException(model.isPresent() ? modelUnreachable(target, e) : e.getMessage(), e);
        }
        try (server) {
            new Forwarding(wire, request, key)
                    .run(
                            server,
                            target.port() == (tls ? 443 : 80) ? target.host() : target.toString(),
                            model.isPresent() ? request.target() : "/" + url.group(2));
        } catch (HttpException e) {
            // The library's message quotes what the server sent, which may hold the key.
            throw new IOException("The request or its answer is not valid HTTP.", e);
        }
    }

    /** The agent shows this text, and its user may not know that the host makes the connection. */
    private static String modelUnreachable(Target model, Exception cause) {
        return model + " (" + cause.getMessage() + "). Outpost connects to the model from the host, to keep the key out"
                + " of the sandbox. "
                + (cause instanceof SSLHandshakeException
                        ? "Add a private certificate authority to the trust store of Outpost's Java, or use --no-broker-key"
                        : "If only the sandbox can reach the model, use --no-broker-key");
    }

    /** Either direction may end first, and the other goes on. */
    private static void tunnel(Wire client, Dialer.Line server) throws IOException {
        client.writeHead(statusLine(200), new BasicHttpResponse(200));
        CompletableFuture<Boolean> sent = Threads.call("gateway", () -> {
            server.wire().writeBody(client.rest(), false);
            server.socket().shutdownOutput();
            return true;
        });
        client.writeBody(server.wire().rest(), false);
        client.out().close();
        sent.exceptionally(failure -> false).join();
    }

    static String statusLine(int status) {
        return "HTTP/1.1 " + status + " "
                + Objects.toString(EnglishReasonPhraseCatalog.INSTANCE.getReason(status, Locale.ROOT), "");
    }

    /** Once a response has begun, a failure shows as its early end. */
    private static void answer(Wire wire, int status, String text) {
        if (wire.hasWrittenHead()) {
            return;
        }
        byte[] body = (text + "\n").getBytes(UTF_8);
        HttpResponse response = new BasicHttpResponse(status);
        response.setHeader("Content-Type", "text/plain; charset=utf-8");
        response.setHeader("Content-Length", body.length);
        response.setHeader("Connection", "close");
        try {
            wire.writeHead(statusLine(status), response);
            wire.out().write(body);
        } catch (IOException e) {
            // The client has gone.
        }
    }
}
