package dev.outpost.hosted;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;

/** Exact byte streams over a {@link RemoteCommand}, reconnected without loss or repeats. A failure ends both outputs early. */
final class Tunnel extends Process {
    /** Below Vercel's limit for one write, even in Base64. */
    private static final int PIECE = 256 << 10;

    private final Pipe stdin = new Pipe();
    private final Pipe stdout = new Pipe();
    private final Pipe stderr = new Pipe();
    private final List<EncodedLog> logs = List.of(new EncodedLog(stdout), new EncodedLog(stderr));
    private final RemoteCommand command;
    private final Thread reader;
    private volatile String failure = "";

    Tunnel(RemoteCommand command) {
        this.command = command;
        reader = new Thread(this::follow, "outpost-log");
        reader.setDaemon(true);
        reader.start();
        Waits.background("input", this::feed);
    }

    private void feed() {
        byte[] buffer = new byte[PIECE];
        try (stdin) {
            for (int count; (count = stdin.read(buffer)) >= 0; ) {
                command.write(Arrays.copyOf(buffer, count));
            }
            if (reader.isAlive()) {
                command.endInput();
            }
        } catch (IOException e) {
            // The command takes no more input, and its status says why.
        } catch (OutpostException e) {
            // It would wait for ever for what did not arrive.
            failure = e.message();
            reader.interrupt();
        }
    }

    private void follow() {
        try {
            readLog();
            if (isComplete()) {
                command.release();
            }
        } catch (OutpostException e) {
            failure = failure.isEmpty() && e.code() != ErrorCode.CANCELLED ? e.message() : failure;
        } finally {
            stdout.end();
            stdin.close();
            try (OutputStream words = writerTo(stderr)) {
                words.write(failure.getBytes(UTF_8));
            } catch (IOException e) {
                // Nobody is reading.
            }
        }
    }

    private void readLog() {
        boolean over = false;
        for (int failures = 0, fruitless = 0; ; ) {
            long before = delivered();
            logs.forEach(EncodedLog::rewind);
            Reply reply;
            try {
                reply = command.replay((stream, text, offset, length) -> {
                    logs.get(stream).accept(text, offset, length);
                    if (isComplete()) {
                        throw new EOFException();
                    }
                });
            } catch (IOException e) {
                // A command may be silent for long, but so may a connection that has died.
                reply = new Reply(
                        e instanceof java.net.SocketTimeoutException ? 200 : 0, String.valueOf(e.getMessage()));
            }
            // A read that brings nothing may have stalled, so one is no proof that an ended command wrote no more.
            fruitless = delivered() > before ? 0 : fruitless + (over && reply.ok() ? 1 : 0);
            if (isComplete() || fruitless == Service.ATTEMPTS) {
                return;
            }
            failures = reply.ok() || delivered() > before ? 0 : failures + 1;
            if (failures == Service.ATTEMPTS || !(reply.ok() || reply.uncertain())) {
                failure = reply.reason();
                return;
            }
            // What it wrote before it ended is read again.
            over = reply.ok() && command.isOver();
            Waits.sleep(Waits.backoff(failures));
        }
    }

    private long delivered() {
        return logs.stream().mapToLong(EncodedLog::delivered).sum();
    }

    private boolean isComplete() {
        return logs.stream().allMatch(EncodedLog::isComplete);
    }

    private static OutputStream writerTo(Pipe pipe) {
        return new OutputStream() {
            @Override
            public void write(int b) throws IOException {
                pipe.put(new byte[] {(byte) b});
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                for (int at = offset; at < offset + length; at += PIECE) {
                    pipe.put(Arrays.copyOfRange(bytes, at, Math.min(at + PIECE, offset + length)));
                }
            }

            @Override
            public void close() {
                pipe.end();
            }
        };
    }

    @Override
    public OutputStream getOutputStream() {
        return writerTo(stdin);
    }

    @Override
    public InputStream getInputStream() {
        return stdout;
    }

    @Override
    public InputStream getErrorStream() {
        return stderr;
    }

    @Override
    public int waitFor() throws InterruptedException {
        reader.join();
        return exitValue();
    }

    /** That of the tunnel, not of the command. */
    @Override
    public int exitValue() {
        if (reader.isAlive()) {
            throw new IllegalThreadStateException();
        }
        return isComplete() ? 0 : 1;
    }

    /** Stops listening. The command goes on. */
    @Override
    public void destroy() {
        reader.interrupt();
        List.of(stdout, stderr).forEach(Pipe::close);
    }
}
