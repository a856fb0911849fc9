package dev.outpost.provider.container;

import static java.util.Objects.requireNonNull;

import dev.outpost.io.HostFailures;
import dev.outpost.io.Threads;
import dev.outpost.provider.engine.Engine;
import dev.outpost.provider.engine.EngineClient;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** Asks each engine for its {@link EngineFacts} once a minute at most, in the background, however many runs start together. */
final class KnownFacts {
    /** Each brief of a batch has a provider object of its own, so the answers belong to the process. */
    private static final Map<Asker, FutureTask<EngineFacts>> ASKED = new ConcurrentHashMap<>();

    private record Asker(Engine engine, Map<String, String> environment) {
        Asker(EngineClient client) {
            this(client.engine(), client.environment());
        }
    }

    private KnownFacts() {}

    /** Starts the question unless it is under way or answered. One that failed is asked again. */
    static void prepare(EngineClient client) {
        var unused = ask(client);
    }

    private static FutureTask<EngineFacts> ask(EngineClient client) {
        return ASKED.computeIfAbsent(new Asker(client), key -> {
            FutureTask<EngineFacts> question = new FutureTask<>(() -> {
                try {
                    return EngineFacts.ask(client);
                } catch (RuntimeException | Error e) {
                    ASKED.remove(key);
                    throw e;
                }
            });
            Threads.start("engine", question);
            CompletableFuture.delayedExecutor(1, TimeUnit.MINUTES, Runnable::run)
                    .execute(() -> ASKED.remove(key, question));
            return question;
        });
    }

    /** An interrupt ends the engine's client, and whoever else was waiting asks again. */
    static EngineFacts get(EngineClient client) {
        while (true) {
            FutureTask<EngineFacts> question = ask(client);
            try {
                return question.get();
            } catch (InterruptedException e) {
                question.cancel(true);
                throw Threads.interrupted();
            } catch (CancellationException e) {
                ASKED.remove(new Asker(client), question);
            } catch (ExecutionException e) {
                throw HostFailures.from(requireNonNull(e.getCause()));
            }
        }
    }
}
