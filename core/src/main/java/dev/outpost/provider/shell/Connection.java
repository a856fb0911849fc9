package dev.outpost.provider.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.outpost.io.Scripts;
import dev.outpost.io.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One client of the transport. Its two output streams are always read, so that a child that outlives its command never blocks. */
final class Connection {
    private static final String KEEP = Scripts.load(Connection.class, "keep.sh");

    /** A shell that takes longer has been stopped, or is waiting for a leftover process that holds its output. */
    private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(1);

    private final Process client;
    private final String key = ShellLease.token();
    private final Output out = new Output();
    private final Output err = new Output();
    private final CompletableFuture<?> drained = CompletableFuture.allOf(out.over, err.over);
    private @Nullable Runnable release;
    private @Nullable MarkedStream last;

    Connection(Process client) {
        this.client = client;
    }

    /** Sends the output to one command's streams. The callback runs when the output ends, or goes to the next command. */
    synchronized void give(MarkedStream stdout, MarkedStream stderr, Runnable released) {
        out.sendTo(stdout);
        err.sendTo(stderr);
        Runnable earlier = release;
        release = released;
        last = stdout;
        if (earlier == null) {
            var unused = drained.thenRun(this::release);
            Threads.start("output", () -> out.pump(client.getInputStream()));
            Threads.start("output", () -> err.pump(client.getErrorStream()));
        } else {
            earlier.run();
        }
        if (drained.isDone()) {
            release();
        }
    }

    private synchronized void release() {
        requireNonNull(release).run();
    }

    synchronized boolean lastServed(MarkedStream stdout) {
        return stdout.equals(last);
    }

    /** The line that starts {@code keep.sh} for the next launch line. Call this before {@link #give}. */
    synchronized String keepLine(String mark, String token) {
        String start = release == null ? "set -- " + LaunchLine.word(KEEP) : key + " unset \"$2\"; set -- \"$0\"";
        return start + "; export " + mark + "=1; exec /bin/sh -c \"$1\" \"$1\" " + key + " " + mark + " " + token
                + "\n";
    }

    /** An idle shell's answer, which says whether any process that appeared during its last command is still there. */
    enum Answer {
        NONE,
        NO_NEW_PROCESS,
        NEW_PROCESSES
    }

    /**
     * Checks that an idle shell still answers, since an agent can kill or stop it. If a command were sent to such a shell,
     * nobody could tell whether it had run.
     */
    Answer ask() {
        String token = ShellLease.token();
        MarkedStream answer = new MarkedStream(token, OutputStream.nullOutputStream(), OutputStream.nullOutputStream());
        out.sendTo(answer);
        send((key + " printf '\\036%s%3s' " + token + " \"$outpost_new\"\n").getBytes(UTF_8));
        if (!ShellProcess.await(answer.ended, TIME_TO_ANSWER)
                || answer.ended.join().isEmpty()) {
            return Answer.NONE;
        }
        return answer.ended.join().getAsInt() == 0 ? Answer.NO_NEW_PROCESS : Answer.NEW_PROCESSES;
    }

    void send(byte[] bytes) {
        try {
            input().write(bytes);
            input().flush();
        } catch (IOException e) {
            // The client has ended already, and so does its output.
        }
    }

    OutputStream input() {
        return client.getOutputStream();
    }

    /** Lets the shell exit once its command's children have. Closing blocks while another thread is stuck writing. */
    void endInput() {
        var unused = Threads.call("end-input", () -> {
            input().close();
            return true;
        });
    }

    void destroy() {
        client.destroyForcibly();
    }

    /** One of the client's two streams, and where its bytes go now. */
    private static final class Output {
        final CompletableFuture<Boolean> over = new CompletableFuture<>();
        private @Nullable MarkedStream current;
        private boolean closed;

        synchronized void sendTo(MarkedStream stream) {
            current = stream;
            if (closed) {
                stream.close();
            }
        }

        void pump(InputStream in) {
            byte[] buffer = new byte[1 << 16];
            try (in) {
                for (int count; (count = in.read(buffer)) >= 0; ) {
                    current(false).accept(buffer, count);
                }
            } catch (IOException e) {
                // A broken transport is a stream without an end marker.
            } finally {
                current(true).close();
                over.complete(true);
            }
        }

        private synchronized MarkedStream current(boolean last) {
            closed = last;
            return requireNonNull(current);
        }
    }
}
