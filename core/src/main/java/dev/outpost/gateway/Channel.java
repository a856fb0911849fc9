package dev.outpost.gateway;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.apache.hc.core5.io.Closer;

/** One of the relay's connections. Each side sends only what the other has room for, so none holds up another. */
final class Channel implements Client {
    /** What the guest may send ahead. It is held in this process, so it is small. */
    static final int INBOUND_WINDOW = 1 << 16;

    private static final int OUTBOUND_WINDOW = 1 << 20;
    private static final int LARGEST_FRAME = 1 << 16;

    private final Relay relay;
    private final int id;
    private final ByteBuffer received = ByteBuffer.allocate(INBOUND_WINDOW);
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private final CompletableFuture<Boolean> gone = new CompletableFuture<>();
    private long credit = OUTBOUND_WINDOW;

    Channel(Relay relay, int id) {
        this.relay = relay;
        this.id = id;
    }

    synchronized void receive(byte[] bytes, int offset, int count) throws IOException {
        if (count > received.remaining()) {
            throw new IOException("The relay sent more than it had credit for.");
        }
        received.put(bytes, offset, count);
        notifyAll();
    }

    synchronized void grant(int count) {
        credit += count;
        notifyAll();
    }

    /** The guest will send no more, and if it has closed, will read no more. */
    void end(boolean closed) {
        ended.complete(true);
        if (closed) {
            gone.complete(true);
        }
        synchronized (this) {
            notifyAll();
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The action cannot fail.
    public void whenGone(Socket server) {
        gone.thenRun(() -> Closer.closeQuietly(server));
    }

    @Override
    public InputStream in() {
        return new InputStream() {
            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                int count = take(bytes, offset, length);
                if (count > 0) {
                    relay.send(Frame.CREDIT, id, count);
                }
                return count;
            }
        };
    }

    @Override
    public OutputStream out() {
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                for (int sent = 0; sent < length; ) {
                    int count = spend(Math.min(length - sent, LARGEST_FRAME));
                    relay.send(Frame.DATA, id, count, ByteBuffer.wrap(bytes, offset + sent, count));
                    sent += count;
                }
            }

            @Override
            public void close() throws IOException {
                relay.send(Frame.END, id, 0);
            }
        };
    }

    private synchronized int take(byte[] bytes, int offset, int length) throws IOException {
        await(() -> received.position() > 0 || ended.isDone());
        if (received.position() == 0) {
            return -1;
        }
        int count = Math.min(length, received.position());
        received.flip().get(bytes, offset, count).compact();
        return count;
    }

    private synchronized int spend(int wanted) throws IOException {
        await(() -> credit > 0 || gone.isDone());
        if (gone.isDone()) {
            throw new IOException("The client has gone.");
        }
        int count = (int) Math.min(wanted, credit);
        credit -= count;
        return count;
    }

    private synchronized void await(BooleanSupplier condition) throws IOException {
        try {
            while (!condition.getAsBoolean()) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }
}
