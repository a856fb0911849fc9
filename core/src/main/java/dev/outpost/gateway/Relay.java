package dev.outpost.gateway;

import dev.outpost.io.Scripts;
import dev.outpost.io.Tail;
import dev.outpost.io.Threads;
import dev.outpost.provider.Command;
import dev.outpost.provider.Lease;
import dev.outpost.provider.SandboxProcess;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The process that listens on the guest's loopback, and brings each connection to a gateway over its standard streams.
 * The guest can take its place, so nothing that it sends is trusted.
 */
public final class Relay implements AutoCloseable {
    /** Above the ports that Linux hands out by itself. If it is taken, the relay takes the next that is free. */
    public static final int FIRST_PORT = 61128;

    /** The sandbox must have one of these, to run the relay. */
    public static final List<String> RUNTIMES = List.of("perl", "node");

    public static final String NO_RUNTIME = "The sandbox has neither perl nor node.";

    /** Further connections wait in the guest. */
    private static final int MOST_CONNECTIONS = 256;

    private static final String START = Scripts.load(Relay.class, "relay.sh");
    private static final String IN_PERL = Scripts.load(Relay.class, "relay.pl");
    private static final String IN_JAVASCRIPT = Scripts.load(Relay.class, "relay.js");

    private final Gateway gateway;
    private final Map<Integer, Channel> channels = new ConcurrentHashMap<>();
    private final CompletableFuture<OutputStream> toGuest = new CompletableFuture<>();
    private final CompletableFuture<Integer> ready = new CompletableFuture<>();
    private final Object sending = new Object();
    private volatile boolean closed;

    private Relay(Gateway gateway) {
        this.gateway = gateway;
    }

    /**
     * Returns when it listens.
     *
     * @param failure makes the error for a relay that does not start, from a sentence that says why
     * @param lost runs if the relay ends later without having been closed
     */
    public static Relay start(Lease lease, Gateway gateway, Function<String, OutpostException> failure, Runnable lost) {
        Relay relay = new Relay(gateway);
        Tail errors = new Tail();
        Command command = Command.shell(
                START, IN_PERL, IN_JAVASCRIPT, "" + FIRST_PORT, "" + MOST_CONNECTIONS, "" + Channel.INBOUND_WINDOW);
        SandboxProcess process = lease.start(command, relay.new Frames(), errors);
        relay.toGuest.complete(process.stdin());
        CompletableFuture<Integer> exit = Threads.call("relay", () -> {
            try {
                return process.waitFor();
            } finally {
                boolean serving = relay.ready.isDone() && relay.isOpen();
                relay.close();
                if (serving) {
                    lost.run();
                }
            }
        });
        try {
            CompletableFuture.anyOf(relay.ready, exit).get();
        } catch (InterruptedException e) {
            relay.close();
            process.kill();
            throw Threads.interrupted();
        } catch (ExecutionException e) {
            // Joining throws it as it was.
        }
        if (!relay.ready.isDone()) {
            throw failure.apply(
                    Threads.join(exit) == 127
                            ? NO_RUNTIME
                            : "The relay did not start in the sandbox:\n" + errors.text() + "\n");
        }
        return relay;
    }

    /** The port of the guest's loopback on which it listens. */
    public int port() {
        return ready.join();
    }

    public boolean isOpen() {
        return !closed;
    }

    /** Cuts the sandbox off. The process itself ends with the sandbox's others. */
    @Override
    public void close() {
        closed = true;
        dropConnections();
    }

    /** Ends the connections that are open. New ones are served. */
    public void dropConnections() {
        channels.values().forEach(channel -> channel.end(true));
    }

    void send(byte kind, int id, int count) throws IOException {
        send(kind, id, count, ByteBuffer.allocate(0));
    }

    void send(byte kind, int id, int count, ByteBuffer data) throws IOException {
        byte[] frame = new byte[Frame.HEADER + data.remaining()];
        ByteBuffer.wrap(frame).put(kind).putInt(id).putInt(count).put(data);
        OutputStream out = toGuest.join();
        synchronized (sending) {
            out.write(frame);
            out.flush();
        }
    }

    private void open(int id) throws IOException {
        Channel channel = new Channel(this, id);
        if (channels.size() >= MOST_CONNECTIONS || channels.putIfAbsent(id, channel) != null) {
            throw new IOException("The relay opened a connection too many.");
        }
        if (closed) {
            channel.end(true);
        }
        Threads.start("gateway", () -> {
            try {
                gateway.serve(channel);
            } finally {
                channel.end(true);
                release(id);
            }
        });
    }

    /** The place is given up under the lock, so that a guest which reads nothing cannot pile up waiting threads. */
    private void release(int id) {
        synchronized (sending) {
            channels.remove(id);
            try {
                send(Frame.CLOSE, id, 0);
            } catch (IOException e) {
                // The relay has ended, and its connections with it.
            }
        }
    }

    /** Takes the relay's output apart. It never blocks, and a failure ends the relay. */
    private final class Frames extends OutputStream {
        private final ByteBuffer header = ByteBuffer.allocate(Frame.HEADER);
        private @Nullable Channel receiver;
        private int due;

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            for (int at = offset, end = offset + length; at < end; ) {
                int count = Math.min(end - at, due > 0 ? due : header.remaining());
                if (due > 0) {
                    due -= count;
                    if (receiver != null) {
                        receiver.receive(bytes, at, count);
                    }
                } else if (!header.put(bytes, at, count).hasRemaining()) {
                    act(header.get(0), header.getInt(1), header.getInt(5));
                    header.clear();
                }
                at += count;
            }
        }

        /** A frame may come for a connection that this side has just closed. */
        private void act(byte kind, int id, int count) throws IOException {
            Optional<Channel> channel = Optional.ofNullable(channels.get(id));
            switch (kind) {
                case Frame.READY -> ready.complete(count);
                case Frame.OPEN -> open(id);
                case Frame.DATA -> {
                    receiver = channel.orElse(null);
                    due = count;
                }
                case Frame.END, Frame.CLOSE -> channel.ifPresent(open -> open.end(kind == Frame.CLOSE));
                case Frame.CREDIT -> channel.ifPresent(open -> open.grant(count));
                default -> throw new IOException("The relay sent something that is no frame.");
            }
        }
    }
}
