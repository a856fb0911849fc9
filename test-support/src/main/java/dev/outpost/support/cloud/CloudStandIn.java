package dev.outpost.support.cloud;

import dev.outpost.support.Lab;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.websocket.server.ServerWebSocketContainer;
import org.jspecify.annotations.Nullable;

/** A vendor's API on a free loopback port, over HTTP and WebSocket. Any thread may use it. */
public abstract class CloudStandIn implements AutoCloseable {
    /** The only bearer token that is accepted. */
    public static final String TOKEN = "fake-cloud-token-7c1e";

    public static final Duration LATENESS = Duration.ofSeconds(4);

    /** A request's "METHOD /path?query", the first 64 kB of its body as text, and when it came. */
    public record Request(String line, String body, Instant at) {}

    /** Answers a request, and may block for as long as it likes. */
    interface Action {
        void answer(Exchange exchange) throws IOException, InterruptedException;
    }

    enum PolicySupport {
        ENFORCED,
        REFUSED,
        IGNORED
    }

    private record Route(Pattern line, Action action) {}

    private record Injection(Pattern line, Mishap mishap) {}

    /** For work that outlives a request. Closing the stand-in interrupts it. */
    final ExecutorService background = Executors.newCachedThreadPool();

    private final QueuedThreadPool threads = new QueuedThreadPool(500, 4);
    private final Server server = new Server(threads);
    private final ServerConnector connector = new ServerConnector(server, 1, 1);
    private final List<Route> routes = new CopyOnWriteArrayList<>();
    private final List<Injection> injections = new ArrayList<>();
    private final List<Request> requests = new ArrayList<>();
    private final List<Container> containers = new ArrayList<>();
    private volatile PolicySupport policySupport = PolicySupport.ENFORCED;
    private boolean closed;

    CloudStandIn() {}

    /** The API's base URL. */
    public abstract URI url();

    /** The vendor's usual credential variables, with fake values. */
    public abstract Map<String, String> environment();

    /** The names of the sandboxes that exist, in any state but deleted. */
    public abstract List<String> sandboxes();

    /** Ends a sandbox as if its lifetime ran out now. */
    public abstract void expire(String name);

    /** Throws the vendor's refusal unless the request's credentials are good. */
    abstract void authorize(Exchange exchange);

    /** The vendor's error body, as a value to write as JSON. */
    abstract Object errorBody(Refusal refusal);

    /** The header in which the vendor says how many seconds to wait after a 429. */
    abstract String retryHeader(Exchange exchange);

    /** Spoils the next requests whose "METHOD /path", without the query, matches the whole regular expression. */
    public synchronized void inject(String requestLine, Mishap mishap, int times) {
        injections.addAll(Collections.nCopies(times, new Injection(Pattern.compile(requestLine), mishap)));
    }

    /** How many injected mishaps have not met their request yet. */
    public synchronized int pendingMishaps() {
        return injections.size();
    }

    public synchronized List<Request> requests() {
        return List.copyOf(requests);
    }

    /** Acts as an account that may not set a network policy. */
    public void refuseNetworkPolicies() {
        policySupport = PolicySupport.REFUSED;
    }

    /** Accepts network policies and leaves the sandboxes open, as the replies then show. */
    public void ignoreNetworkPolicies() {
        policySupport = PolicySupport.IGNORED;
    }

    /** Drops every connection and removes every container that this stand-in started. */
    @Override
    public void close() {
        List<Container> started;
        synchronized (this) {
            closed = true;
            started = List.copyOf(containers);
        }
        try {
            started.forEach(Container::remove);
        } finally {
            background.shutdownNow();
            LifeCycle.stop(server);
        }
    }

    final PolicySupport policySupport() {
        return policySupport;
    }

    /** Adds a route for "METHOD /path". The first that matches wins; its groups are {@link Exchange#group}. */
    final void route(String requestLine, Action action) {
        routes.add(new Route(Pattern.compile(requestLine), action));
    }

    /** Starts a container that lasts until this stand-in closes, at most. Without an image it is the lab's. */
    final Container container(@Nullable String image, String user, String home, Map<String, String> environment) {
        Container container = new Container(image == null ? Lab.image() : image, user, home, environment);
        synchronized (this) {
            if (!closed) {
                containers.add(container);
                return container;
            }
        }
        container.remove();
        throw new Refusal(503, "unavailable", "The service is closing.");
    }

    /** Scheme, address and port. */
    final URI origin() {
        return URI.create("http://127.0.0.1:" + connector.getLocalPort());
    }

    /** Starts to serve the routes. */
    final void listen() {
        threads.setStopTimeout(200);
        connector.setHost("127.0.0.1");
        connector.setIdleTimeout(Duration.ofHours(1).toMillis());
        server.addConnector(connector);
        ServerWebSocketContainer sockets = ServerWebSocketContainer.ensure(server);
        sockets.setIdleTimeout(Duration.ofHours(1));
        server.setHandler(new Handler.Abstract() {
            @Override
            public boolean handle(org.eclipse.jetty.server.Request request, Response response, Callback done)
                    throws IOException {
                serve(new Exchange(request, response, done, sockets, background));
                return true;
            }
        });
        LifeCycle.start(server);
    }

    private void serve(Exchange exchange) {
        Mishap mishap = admit(exchange);
        if (mishap == Mishap.SILENCE) {
            return;
        }
        try {
            try {
                dispatch(exchange, mishap);
            } catch (Refusal refusal) {
                exchange.json(refusal.status, errorBody(refusal));
            }
        } catch (Exchange.Broken expected) {
            // A mishap has left the connection as it wants it.
        } catch (IOException | InterruptedException | RuntimeException e) {
            exchange.fail(e);
        }
    }

    private void dispatch(Exchange exchange, @Nullable Mishap mishap) throws IOException, InterruptedException {
        if (mishap == Mishap.RATE_LIMIT || mishap == Mishap.LONG_RATE_LIMIT) {
            exchange.setHeader(retryHeader(exchange), mishap == Mishap.RATE_LIMIT ? "1" : "3600");
            throw new Refusal(429, "rate_limited", "Too many requests.");
        }
        if (mishap == Mishap.ERROR) {
            throw Exchange.serverError();
        }
        if (mishap == Mishap.BAD_REQUEST) {
            throw Refusal.badRequest("The look-up failed.");
        }
        if (mishap == Mishap.UNAUTHORIZED) {
            throw new Refusal(401, "unauthorized", "The token could not be checked.");
        }
        if (mishap == Mishap.LATE) {
            Thread.sleep(LATENESS.toMillis());
        }
        authorize(exchange);
        for (Route route : routes) {
            Matcher match = route.line().matcher(exchange.line());
            if (match.matches()) {
                exchange.routed(match, mishap);
                route.action().answer(exchange);
                return;
            }
        }
        throw Refusal.notFound("There is no " + exchange.line());
    }

    private synchronized @Nullable Mishap admit(Exchange exchange) {
        requests.add(exchange.summary());
        for (int i = 0; i < injections.size(); i++) {
            if (injections.get(i).line().matcher(exchange.line()).matches()) {
                return injections.remove(i).mishap();
            }
        }
        return null;
    }
}
