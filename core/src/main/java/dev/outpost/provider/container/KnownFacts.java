package dev.outpost.provider.container;

import static java.util.Objects.requireNonNull;

import dev.outpost.io.HostFailures;
import dev.outpost.io.Threads;
import dev.outpost.provider.engine.EngineClient;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Asks each engine for its {@link EngineFacts} once, in the background, however many runs start together. */
final class KnownFacts {
    private final Map<Map<String, String>, FutureTask<EngineFacts>> asked = new ConcurrentHashMap<>();

    /** Starts the question unless it is under way or answered. One that failed is asked again. */
    void prepare(EngineClient client) {
        var unused = ask(client);
    }

    private FutureTask<EngineFacts> ask(EngineClient client) {
        return asked.computeIfAbsent(client.environment(), key -> {
            FutureTask<EngineFacts> question = new FutureTask<>(() -> {
                try {
                    return EngineFacts.ask(client);
                } catch (RuntimeException | Error e) {
                    asked.remove(key);
                    throw e;
                }
            });
            Threads.start("engine", question);
            return question;
        });
    }

    /** An interrupt ends the engine's client, and whoever else was waiting asks again. */
    EngineFacts get(EngineClient client) {
        while (true) {
            FutureTask<EngineFacts> question = ask(client);
            try {
                return question.get();
            } catch (InterruptedException e) {
                question.cancel(true);
                throw Threads.interrupted();
            } catch (CancellationException e) {
                asked.remove(client.environment(), question);
            } catch (ExecutionException e) {
                throw HostFailures.from(requireNonNull(e.getCause()));
            }
        }
    }
}
