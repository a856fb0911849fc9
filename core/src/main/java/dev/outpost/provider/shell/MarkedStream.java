package dev.outpost.provider.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;

/** Reads one output stream of {@code run.sh}, and passes on exactly what lies between its two markers. */
final class MarkedStream {
    private static final int STATUS_LENGTH = 3;
    private static final String START = "---";

    /** Sent by {@code keep.sh} after every command. Before an end marker, it means that there will be none. */
    private static final String CUT = "cut";

    /** Completes at the start marker, or when there will be none. */
    final CompletableFuture<Boolean> started = new CompletableFuture<>();

    /** The status at the end marker, empty if the stream ended without one, or the failure of the sink. */
    final CompletableFuture<OptionalInt> ended = new CompletableFuture<>();

    private final byte[] marker;
    private final OutputStream sink;
    private final OutputStream copy;
    private byte[] held = {};

    /** The copy also gets what a transport prints before the command starts. */
    MarkedStream(String token, OutputStream sink, OutputStream copy) {
        this.marker = ("\036" + token).getBytes(UTF_8);
        this.sink = sink;
        this.copy = copy;
    }

    /** Takes the stream's next bytes. Those after the end marker are dropped. */
    void accept(byte[] bytes, int count) {
        if (ended.isDone()) {
            return;
        }
        if (held.length == 0) {
            held = scan(bytes, count);
            return;
        }
        byte[] joined = Arrays.copyOf(held, held.length + count);
        System.arraycopy(bytes, 0, joined, held.length, count);
        held = scan(joined, joined.length);
    }

    /** The stream has ended, with or without its marker. */
    void close() {
        deliver(held, 0, held.length);
        started.complete(false);
        ended.complete(OptionalInt.empty());
    }

    /** Returns the bytes at the end that may be the start of a marker. */
    private byte[] scan(byte[] buffer, int length) {
        int from = 0;
        byte first = marker[0];
        for (int at = 0; at < length; at++) {
            if (buffer[at] != first) {
                continue;
            }
            int compared = Math.min(marker.length, length - at);
            if (!Arrays.equals(buffer, at, at + compared, marker, 0, compared)) {
                continue;
            }
            int end = at + marker.length + STATUS_LENGTH;
            if (end > length) {
                deliver(buffer, from, at);
                return Arrays.copyOfRange(buffer, at, length);
            }
            String status = new String(buffer, at + marker.length, STATUS_LENGTH, UTF_8).strip();
            if (status.equals(START)) {
                deliver(buffer, from, at);
                started.complete(true);
                from = end;
            } else if (status.equals(CUT) || status.matches("[0-9]+")) {
                deliver(buffer, from, at);
                started.complete(false);
                ended.complete(status.equals(CUT) ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(status)));
                return new byte[0];
            }
        }
        deliver(buffer, from, length);
        return new byte[0];
    }

    private void deliver(byte[] buffer, int from, int to) {
        if (from == to || ended.isDone()) {
            return;
        }
        try {
            copy.write(buffer, from, to - from);
            if (started.getNow(false)) {
                sink.write(buffer, from, to - from);
                sink.flush();
            }
        } catch (IOException | RuntimeException | Error e) {
            ended.completeExceptionally(e);
        }
    }
}
