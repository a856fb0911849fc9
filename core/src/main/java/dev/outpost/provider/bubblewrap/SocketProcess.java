package dev.outpost.provider.bubblewrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.commons.io.IOUtils;

/** A script that {@code serve.pl} runs, with a connection for each of its streams. It has no status of its own. */
final class SocketProcess extends Process {
    private final List<SocketChannel> streams = new ArrayList<>();

    /** On a terminal, the third stream carries sizes to the sandbox. */
    SocketProcess(Path socket, String script, boolean onTerminal) throws IOException {
        String id = UUID.randomUUID().toString().replace("-", "");
        byte[] text = script.getBytes(UTF_8);
        // An interrupt would close a channel, and killing must work on a thread that has one.
        try {
            Threads.join(Threads.call("connect", () -> {
                for (String kind : List.of("2", "1", onTerminal ? "t" : "0")) {
                    streams.add(0, SocketChannel.open(UnixDomainSocketAddress.of(socket)));
                    streams.get(0).write(UTF_8.encode(id + kind));
                }
                return streams.get(0)
                        .write(ByteBuffer.allocate(4 + text.length)
                                .putInt(text.length)
                                .put(text)
                                .flip());
            }));
        } catch (RuntimeException e) {
            destroy();
            throw new IOException(e.getMessage(), e);
        }
    }

    /** Closing it ends the stream for the sandbox. */
    OutputStream writerTo(int stream) {
        SocketChannel channel = streams.get(stream);
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                boolean interrupted = Thread.interrupted();
                try {
                    channel.write(ByteBuffer.wrap(bytes, offset, length));
                } finally {
                    if (interrupted) {
                        Thread.currentThread().interrupt();
                    }
                }
            }

            @Override
            public void close() throws IOException {
                channel.close();
            }
        };
    }

    @Override
    public OutputStream getOutputStream() {
        return writerTo(0);
    }

    @Override
    public InputStream getInputStream() {
        return Channels.newInputStream(streams.get(1));
    }

    @Override
    public InputStream getErrorStream() {
        return Channels.newInputStream(streams.get(2));
    }

    @Override
    public int waitFor() {
        throw new UnsupportedOperationException();
    }

    @Override
    public int exitValue() {
        throw new IllegalThreadStateException();
    }

    /** Lets go of the streams. The script goes on. */
    @Override
    public void destroy() {
        streams.forEach(IOUtils::closeQuietly);
    }
}
