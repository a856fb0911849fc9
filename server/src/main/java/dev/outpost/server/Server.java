package dev.outpost.server;

import static java.util.Objects.requireNonNullElse;

import dev.outpost.Outpost;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.run.CallerAccess;
import io.javalin.Javalin;
import io.javalin.config.RoutesConfig;
import io.javalin.http.HttpResponseException;
import io.javalin.util.JavalinException;
import java.net.URI;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;

/** Serves the API and the page. It starts only detached runs, so closing it stops none. */
public final class Server implements AutoCloseable {
    /** Each open stream of events holds a thread. These are for all other requests. */
    private static final int FURTHER_THREADS = 64;

    private final Javalin http;
    private final RunActions actions;
    private final EventStreams streams;
    private final URI address;
    private final String token;

    private Server(Builder options) {
        token = options.token != null ? options.token : StoredToken.of(options.outpost.host(), options.newToken);
        Visible visible = new Visible(options.outpost, options.access);
        actions = new RunActions(visible);
        streams = new EventStreams(visible);
        http = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.startup.showOldJavalinVersionWarning = false;
            QueuedThreadPool threads = new QueuedThreadPool(EventStreams.MOST + FURTHER_THREADS, 4);
            threads.setDaemon(true);
            config.jetty.threadPool = threads;
            Page page = new Page();
            config.routes.before(new Guard(token, options.publicUrl, page.contentPolicy()));
            route(config.routes, visible, page);
            config.routes.exception(Exception.class, Replies::sendFailure);
            config.routes.exception(HttpResponseException.class, Replies::sendFailure);
        });
        try {
            http.start(options.host, options.port);
        } catch (JavalinException e) {
            throw new OutpostException(
                    ErrorCode.BUSY,
                    "Outpost cannot listen on " + options.host + ", port " + options.port + " (" + rootCause(e) + ").",
                    "Choose another port with ‹--port›, or stop the program that has this one.",
                    e);
        }
        address = options.publicUrl != null ? options.publicUrl : ownAddress(options.host, http.port());
    }

    private void route(RoutesConfig routes, Visible visible, Page page) {
        RunQueries runs = new RunQueries(visible);
        Overviews overviews = new Overviews(visible);
        routes.get("/api/openapi.json", new Description(visible.access()));
        routes.get("/api/repositories", overviews::repositories);
        routes.get("/api/usage", overviews::usage);
        routes.get("/api/groups", overviews::groups);
        routes.get("/api/group", overviews::group);
        routes.get("/api/runs", runs::list);
        routes.post("/api/runs", actions.of(actions::submit));
        routes.get("/api/runs/{run}", runs::show);
        routes.get("/api/runs/{run}/diff", runs::diff);
        routes.get("/api/runs/{run}/changes", runs::changes);
        routes.get("/api/runs/{run}/events", streams);
        routes.post("/api/runs/{run}/steer", actions.of(actions::steer));
        routes.post("/api/runs/{run}/cancel", actions.of(actions::cancel));
        routes.post("/api/runs/{run}/resume", actions.of(actions::resume));
        routes.post("/api/runs/{run}/recover", actions.of(actions::recover));
        routes.post("/api/runs/{run}/land", actions.of(actions::land));
        routes.post("/api/runs/{run}/push", actions.of(actions::push));
        routes.post("/api/runs/{run}/discard", actions.of(actions::discard));
        routes.get("/", page);
        routes.get("/page/<file>", page);
    }

    private static String rootCause(Throwable failure) {
        return failure.getCause() == null
                ? requireNonNullElse(failure.getMessage(), "no such address")
                : rootCause(failure.getCause());
    }

    private static URI ownAddress(String host, int port) {
        String reachable = host.equals("0.0.0.0") || host.equals("::") ? "127.0.0.1" : host;
        return URI.create("http://" + (reachable.contains(":") ? "[" + reachable + "]" : reachable) + ":" + port + "/");
    }

    public static Builder builder(Outpost outpost, CallerAccess access) {
        return new Builder(outpost, access);
    }

    /** Where the page is. The API is under {@code api/} there. */
    public URI address() {
        return address;
    }

    /** The port on which it listens. */
    public int port() {
        return http.port();
    }

    /** What a request must give as {@code Authorization: Bearer TOKEN}. */
    public String token() {
        return token;
    }

    /** The address that logs a browser in. A browser sends its fragment to no server or proxy. */
    public URI link() {
        return address.resolve("#token=" + token);
    }

    /** Returns once the landings and pushes that are under way have ended and been answered. */
    @Override
    public void close() {
        actions.finish();
        streams.end();
        http.stop();
    }

    /** Starts a {@link Server}. */
    public static final class Builder {
        private final Outpost outpost;
        private final CallerAccess access;
        private String host = "127.0.0.1";
        private int port;
        private @Nullable URI publicUrl;
        private @Nullable String token;
        private boolean newToken;

        private Builder(Outpost outpost, CallerAccess access) {
            this.outpost = outpost;
            this.access = access;
        }

        /** The address on which to listen. Default: the loopback. The server speaks no TLS, so any other needs a proxy. */
        public Builder listen(String host) {
            this.host = host;
            return this;
        }

        /** Default: any that is free. */
        public Builder port(int port) {
            if (port < 0 || port > 65535) {
                throw Replies.invalid("The port is " + port + ".", "Give one up to 65535, or 0 for any that is free.");
            }
            this.port = port;
            return this;
        }

        /** The address of a proxy in front of it. Requests under any other name are refused. */
        public Builder publicUrl(URI url) {
            if (!String.valueOf(url.getScheme()).matches("https?")
                    || url.getHost() == null
                    || url.getRawUserInfo() != null
                    || url.getRawQuery() != null
                    || url.getRawFragment() != null) {
                throw Replies.invalid(
                        "The public URL is not a web address.", "Write it like https://outpost.example.com");
            }
            publicUrl = URI.create(url.toString().replaceFirst("/*$", "/"));
            return this;
        }

        /** Default: one that is made at the first start, and kept in the state directory. */
        public Builder token(String token) {
            if (!token.matches("[\\w-]{32,200}")) {
                throw Replies.invalid(
                        "The token is too short, or has other characters than letters, digits, - and _.",
                        "Make one with: openssl rand -hex 32");
            }
            this.token = token;
            return this;
        }

        /** Whether to replace the token that is kept, which logs every browser out. */
        public Builder newToken(boolean newToken) {
            this.newToken = newToken;
            return this;
        }

        public Server start() {
            return new Server(this);
        }
    }
}
