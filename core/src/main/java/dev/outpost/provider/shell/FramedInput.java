package dev.outpost.provider.shell;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;

/**
 * A command's input as {@code keep.sh} reads it. Small input goes in frames of one line each, so that it can end while the
 * connection stays open. Beyond a limit the rest goes unframed, and the connection cannot be reused.
 */
final class FramedInput extends OutputStream {
    /** The shell reads lines a byte at a time. This much is quick, and fits the pipes, so that no frame ever blocks. */
    private static final int MOST_FRAMED = 12_000;

    private final Connection connection;
    private int framed;
    private boolean raw;
    private boolean closed;

    FramedInput(Connection connection) {
        this.connection = connection;
    }

    @Override
    public void write(int b) throws IOException {
        write(new byte[] {(byte) b});
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (!frame(bytes, offset, length)) {
            connection.input().write(bytes, offset, length);
        }
    }

    private synchronized boolean frame(byte[] bytes, int offset, int length) throws IOException {
        if (closed) {
            throw new IOException("The command's input is closed.");
        }
        if (raw) {
            return false;
        }
        // Each frame also costs its sign and its line end.
        raw = length > MOST_FRAMED - framed - 1;
        if (raw) {
            connection.input().write("raw\n".getBytes(US_ASCII));
            return false;
        }
        framed += length + 1;
        StringBuilder line = new StringBuilder("+");
        for (int at = offset; at < offset + length; at++) {
            int b = bytes[at] & 0xff;
            if (b == ' ' || (b < 128 && Character.isLetterOrDigit(b))) {
                line.append((char) b);
            } else {
                line.append('\\').append(b >> 6).append((b >> 3) & 7).append(b & 7);
            }
        }
        connection.input().write(line.append('\n').toString().getBytes(US_ASCII));
        return true;
    }

    @Override
    public void flush() throws IOException {
        connection.input().flush();
    }

    @Override
    public void close() throws IOException {
        if (!end()) {
            connection.input().close();
        }
    }

    /** Takes no more input, and never blocks. Returns whether the connection can serve another command. */
    synchronized boolean end() {
        if (!closed && !raw) {
            connection.send(new byte[] {'\n'});
        }
        closed = true;
        return !raw;
    }
}
