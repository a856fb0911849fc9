package dev.outpost.provider.shell;

import static java.util.Objects.requireNonNull;

import dev.outpost.io.Tail;
import dev.outpost.io.Threads;
import dev.outpost.provider.SandboxProcess;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One command, and the transport's client that carries its streams. */
final class ShellProcess implements SandboxProcess {
    private static final int KILLED = 137;
    private static final Duration START_LIMIT = Duration.ofSeconds(30);
    private static final Duration DRAIN_LIMIT = Duration.ofSeconds(2);

    private final ShellLease lease;
    private final Process client;
    private final @Nullable String mark;
    private final Tail lastErrors = new Tail();
    private final MarkedStream out;
    private final MarkedStream err;
    private final CompletableFuture<OptionalInt> status;
    private final boolean errand;
    private volatile boolean killed;

    /** An errand reads no input, and hands its client to the heir once it has ended with a status. */
    ShellProcess(
            ShellLease lease,
            Process client,
            String token,
            @Nullable String mark,
            OutputStream stdout,
            OutputStream stderr,
            @Nullable Consumer<Process> heir) {
        errand = heir != null;
        this.lease = lease;
        this.client = client;
        this.mark = mark;
        out = new MarkedStream(token, stdout, OutputStream.nullOutputStream());
        err = new MarkedStream(token, stderr, lastErrors);
        status = out.ended
                .thenCombine(err.ended, (first, second) -> second.isPresent() ? first : second)
                .whenComplete((known, failure) -> {
                    if (heir != null) {
                        if (failure == null && known.isPresent()) {
                            heir.accept(client);
                        } else {
                            Threads.start("disconnect", client::destroyForcibly);
                        }
                    }
                });
    }

    /** Sends the launch line. The callback runs when nothing more is read from the client. */
    void begin(byte[] line, Runnable drained) {
        AtomicInteger open = new AtomicInteger(2);
        Map.of(out, client.getInputStream(), err, client.getErrorStream())
                .forEach((stream, source) -> Threads.start("output", () -> {
                    stream.pump(source, errand);
                    if (open.decrementAndGet() == 0) {
                        drained.run();
                    }
                }));
        try {
            client.getOutputStream().write(line);
            client.getOutputStream().flush();
        } catch (IOException e) {
            // The client has ended already, and waitFor says why.
        }
    }

    @Override
    public OutputStream stdin() {
        return errand ? OutputStream.nullOutputStream() : client.getOutputStream();
    }

    @Override
    public int waitFor() throws InterruptedException {
        try {
            // A sink's failure must not wait for the other stream, which may never end.
            CompletableFuture.anyOf(out.ended, err.ended).get();
            OptionalInt known = status.get();
            if (known.isEmpty() && !killed) {
                throw lease.lost(lastErrors.text());
            }
            return known.orElse(KILLED);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException unchecked) {
                throw unchecked;
            }
            throw new UncheckedIOException(e.getCause() instanceof IOException io ? io : new IOException(e.getCause()));
        }
    }

    @Override
    public void kill() {
        expectKill();
        try {
            lease.sweep(requireNonNull(mark));
        } finally {
            afterKill();
        }
    }

    /** Only sweeps have no mark. */
    boolean isMarked() {
        return mark != null;
    }

    boolean succeeded() {
        return status.getNow(OptionalInt.empty()).equals(OptionalInt.of(0));
    }

    String lastErrors() {
        return lastErrors.text();
    }

    void expectKill() {
        killed = true;
        awaitStart();
    }

    /** Waits until the command carries its mark: a sweep before that would miss it. */
    void awaitStart() {
        if (!await(CompletableFuture.allOf(out.started, err.started), START_LIMIT)) {
            disconnect();
        }
    }

    void afterKill() {
        if (!await(status, DRAIN_LIMIT)) {
            disconnect();
        }
    }

    /** Ends the client, which does not end the command. */
    void disconnect() {
        for (MarkedStream stream : List.of(out, err)) {
            stream.ended.complete(OptionalInt.empty());
            stream.started.complete(false);
        }
        // Destroying closes the input, and that blocks for as long as another thread is stuck writing to it.
        await(Threads.call("disconnect", client::destroyForcibly), DRAIN_LIMIT);
    }

    /** Whether the command ended in time. An interrupt does not end the wait. */
    boolean endsWithin(Duration limit) {
        return await(status, limit);
    }

    static boolean await(CompletableFuture<?> event, Duration limit) {
        return event.handle((value, failure) -> true)
                .completeOnTimeout(false, limit.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}
