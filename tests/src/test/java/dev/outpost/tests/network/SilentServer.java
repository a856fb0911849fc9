package dev.outpost.tests.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.Threads;
import dev.outpost.support.Lab;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Takes connections, and neither answers nor closes them until it is told to. */
final class SilentServer implements AutoCloseable {
    private final ServerSocket server = new ServerSocket(0, 600, InetAddress.getByName(Lab.hostAddress()));
    private final List<Socket> accepted = new CopyOnWriteArrayList<>();

    SilentServer() throws IOException {
        Threads.start("server", () -> {
            try {
                while (true) {
                    accepted.add(server.accept());
                }
            } catch (IOException e) {
                // The server is closed.
            }
        });
    }

    String authority() {
        return Lab.hostAddress() + ":" + server.getLocalPort();
    }

    int connections() {
        return accepted.size();
    }

    void answer(String text) throws IOException {
        for (Socket socket : accepted) {
            socket.getOutputStream().write(text.getBytes(UTF_8));
            socket.shutdownOutput();
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
        for (Socket socket : accepted) {
            socket.close();
        }
    }
}
