package dev.outpost.provider.shell;

import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Connections whose shell waits for its next line, since making one is the slowest part of a short command. */
final class IdleShells {
    /** One for errands, and one that a command with input uses up. */
    static final int MOST = 2;

    private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(5);

    private final ShellLease lease;
    private final Deque<Process> idle = new ArrayDeque<>();
    private boolean closed;

    IdleShells(ShellLease lease) {
        this.lease = lease;
    }

    /** Keeps the connection, or ends it if there are enough. */
    void put(Process client) {
        synchronized (this) {
            if (!closed && idle.size() < MOST) {
                idle.push(client);
                return;
            }
        }
        client.destroyForcibly();
    }

    /** A connection that has just answered. The last one is left for errands, which give it back. */
    Optional<Process> take(boolean forErrand) {
        for (Process client; (client = poll(forErrand ? 0 : 1)) != null; ) {
            if (answers(client)) {
                return Optional.of(client);
            }
        }
        return Optional.empty();
    }

    private synchronized @Nullable Process poll(int leaving) {
        return idle.size() > leaving ? idle.pop() : null;
    }

    /** An agent can end or stop a waiting shell. Asking first means that no command is sent where its fate is unknown. */
    private boolean answers(Process client) {
        String token = ShellLease.token();
        OutputStream nowhere = OutputStream.nullOutputStream();
        ShellProcess question = new ShellProcess(lease, client, token, null, nowhere, nowhere, kept -> {});
        question.begin(LaunchLine.question(token), () -> {});
        if (question.endsWithin(TIME_TO_ANSWER) && question.succeeded()) {
            return true;
        }
        question.disconnect();
        return false;
    }

    synchronized void close() {
        closed = true;
        idle.forEach(Process::destroyForcibly);
        idle.clear();
    }
}
