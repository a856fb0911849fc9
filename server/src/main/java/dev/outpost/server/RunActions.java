package dev.outpost.server;

import dev.outpost.result.ErrorCode;
import dev.outpost.run.LandOptions;
import dev.outpost.run.PushOptions;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The requests that start or change a run. None can skip a check or a guard. */
final class RunActions {
    private final Visible visible;

    /** Each action holds it for reading, and the server's end takes it for good. */
    private final ReadWriteLock open = new ReentrantReadWriteLock();

    private volatile boolean finishing;

    RunActions(Visible visible) {
        this.visible = visible;
    }

    /** The action as one that the server finishes and answers before it ends. */
    Handler of(Function<Context, JsonNode> action) {
        return request -> {
            if (finishing || !open.readLock().tryLock()) {
                throw new Refusal(503, ErrorCode.INTERRUPTED, "The server is stopping.", "Start it again.");
            }
            try {
                Replies.sendAtOnce(request, answer(action, request));
            } finally {
                open.readLock().unlock();
            }
        };
    }

    private static JsonNode answer(Function<Context, JsonNode> action, Context request) {
        try {
            return action.apply(request);
        } catch (RuntimeException e) {
            return Replies.failure(e, request);
        }
    }

    void finish() {
        if (!finishing) {
            finishing = true;
            open.writeLock().lock();
        }
    }

    JsonNode submit(Context request) {
        return start(request, Body.object(request));
    }

    JsonNode resume(Context request) {
        return start(request, Body.object(request).put("resume", visible.run(request)));
    }

    /** A run's name is what makes it idempotent, on the command line too. */
    private JsonNode start(Context request, ObjectNode document) {
        String key = request.header("Idempotency-Key");
        if (key != null) {
            if (document.has("name") && !document.path("name").asString("").equals(key)) {
                throw Replies.invalid(
                        "The job's name is not its Idempotency-Key.",
                        "Give one of them, since the key becomes the name.");
            }
            document.put("name", key);
        }
        String id = visible.outpost()
                .detach(visible.access().job(document.toString()))
                .id();
        request.status(202);
        return Replies.run(visible.runs().get(id));
    }

    JsonNode steer(Context request) {
        return Replies.object()
                .put(
                        "delivery",
                        Replies.name(visible.runs()
                                .steer(
                                        visible.run(request),
                                        Body.of(request, "text").text("text"))));
    }

    JsonNode cancel(Context request) {
        return Replies.run(visible.runs().cancel(withoutOptions(request)));
    }

    JsonNode recover(Context request) {
        return Replies.run(visible.runs().recover(withoutOptions(request)));
    }

    JsonNode discard(Context request) {
        return Replies.run(visible.runs().discard(withoutOptions(request)));
    }

    JsonNode land(Context request) {
        Body body = Body.of(request, "squash", "autoCommit");
        LandOptions options =
                LandOptions.defaults().withSquash(body.flag("squash").orElse(false));
        return Replies.run(visible.runs()
                .land(
                        visible.run(request),
                        body.flag("autoCommit").map(options::withAutoCommit).orElse(options)));
    }

    JsonNode push(Context request) {
        PushOptions options = Body.of(request, "pullRequest")
                .flag("pullRequest")
                .map(PushOptions.defaults()::withPullRequest)
                .orElse(PushOptions.defaults());
        return Replies.run(visible.runs().push(visible.run(request), options));
    }

    private String withoutOptions(Context request) {
        var unused = Body.of(request);
        return visible.run(request);
    }
}
