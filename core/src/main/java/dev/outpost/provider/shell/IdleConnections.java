package dev.outpost.provider.shell;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The connections whose command has ended. Making one is the slowest part of a short command. */
final class IdleConnections {
    private static final int MOST = 2;

    private final Deque<Connection> idle = new ArrayDeque<>();

    /**
     * Keeps reuse and sweeps apart. An idle shell still has its last command's mark, so a sweep that is under way may be about
     * to kill it. Only that sweep's own script may reuse a connection meanwhile.
     */
    private final Object handover = new Object();

    private int sweeps;

    synchronized void put(Connection connection) {
        idle.push(connection);
        if (idle.size() > MOST) {
            idle.removeLast().endInput();
        }
    }

    /** Starts a command on a connection that has just answered, if there is one. */
    Optional<ShellProcess> reuse(boolean forSweep, Function<Connection, ShellProcess> start) {
        synchronized (handover) {
            for (Connection connection; sweeps <= (forSweep ? 1 : 0) && (connection = poll()) != null; ) {
                if (connection.ask() != Connection.Answer.NONE) {
                    ShellProcess process = start.apply(connection);
                    process.awaitStart();
                    return Optional.of(process);
                }
                connection.endInput();
            }
            return Optional.empty();
        }
    }

    /** Whether the command whose output this was is known to have left no process, so that it needs no sweep. */
    boolean leftNoProcess(Connection connection, MarkedStream output) {
        synchronized (handover) {
            if (!connection.lastServed(output) || !remove(connection)) {
                return false;
            }
            Connection.Answer answer = connection.ask();
            if (answer == Connection.Answer.NONE) {
                connection.endInput();
            } else {
                put(connection);
            }
            return answer == Connection.Answer.NO_NEW_PROCESS;
        }
    }

    private synchronized boolean remove(Connection connection) {
        return idle.remove(connection);
    }

    private synchronized @Nullable Connection poll() {
        return idle.poll();
    }

    void whileSweeping(Runnable sweep) {
        count(1);
        try {
            sweep.run();
        } finally {
            count(-1);
        }
    }

    private void count(int change) {
        synchronized (handover) {
            sweeps += change;
        }
    }
}
