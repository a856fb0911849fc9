package dev.outpost.provider.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.outpost.io.Tail;
import dev.outpost.io.Threads;
import dev.outpost.provider.SandboxProcess;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One command, on the connection that carries its streams. */
final class ShellProcess implements SandboxProcess {
    static final int KILLED = 137;
    private static final Duration START_LIMIT = Duration.ofSeconds(30);
    private static final Duration DRAIN_LIMIT = Duration.ofSeconds(2);

    private final ShellLease lease;
    private final Connection connection;
    private final @Nullable IdleConnections idle;
    private final @Nullable FramedInput framed;
    private final String token;
    private final @Nullable String mark;
    private final Tail lastErrors = new Tail();
    private final MarkedStream out;
    private final MarkedStream err;
    private final CompletableFuture<OptionalInt> status;
    private volatile boolean killed;

    /** If {@code idle} is given, the connection is put there for reuse when the command has ended. */
    ShellProcess(
            ShellLease lease,
            Connection connection,
            @Nullable IdleConnections idle,
            String token,
            @Nullable String mark,
            OutputStream stdout,
            OutputStream stderr) {
        this.lease = lease;
        this.connection = connection;
        this.idle = idle;
        FramedInput input = idle == null ? null : new FramedInput(connection);
        framed = input;
        this.token = token;
        this.mark = mark;
        out = new MarkedStream(token, stdout, OutputStream.nullOutputStream());
        err = new MarkedStream(token, stderr, lastErrors);
        if (idle != null) {
            // Only stdout is told that the runner died. Ending the input makes the shell exit, which ends stderr too.
            var unused = out.ended.thenAccept(known -> {
                if (known.isEmpty()) {
                    connection.endInput();
                }
            });
        }
        // Both streams end with the status. If they disagree, the command wrote one of the markers itself.
        status = out.ended
                .thenCombine(err.ended, (first, second) -> first.equals(second) ? first : OptionalInt.empty())
                .whenComplete((known, failure) -> {
                    if (idle != null && input != null) {
                        if (input.end() && failure == null && known.isPresent()) {
                            idle.put(connection);
                        } else {
                            connection.endInput();
                        }
                    }
                });
    }

    /** Sends the launch line. The callback runs when the connection has ended, or has gone to another command. */
    void begin(byte[] line, Runnable released) {
        byte[] keep = framed == null
                ? new byte[0]
                : connection
                        .keepLine(mark == null ? "OUTPOST_UNMARKED" : mark, token)
                        .getBytes(UTF_8);
        connection.give(out, err, released);
        connection.send(keep);
        connection.send(line);
    }

    @Override
    public OutputStream stdin() {
        return framed == null ? connection.input() : framed;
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
        if (idle != null && status.isDone() && idle.leftNoProcess(connection, out)) {
            return;
        }
        expectKill();
        try {
            lease.sweep(requireNonNull(mark));
        } finally {
            afterKill();
        }
    }

    /** False for Outpost's own short scripts, such as a sweep, which no sweep should end. */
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
        await(Threads.call("disconnect", Executors.callable(connection::destroy)), DRAIN_LIMIT);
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
