package dev.outpost.tests.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.Threads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** A company's proxy on the loopback. Inside every tunnel it speaks TLS for one plain server, which has none of its own. */
final class TlsProxy implements AutoCloseable {
    static final String PASSWORD = "secret";

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final SSLContext tls = SSLContext.getInstance("TLS");

    TlsProxy(Path keyStore, URI server) throws IOException, GeneralSecurityException {
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(KeyStore.getInstance(keyStore.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
        tls.init(keys.getKeyManagers(), null, null);
        Threads.start("proxy", () -> {
            try {
                while (true) {
                    Socket client = listener.accept();
                    Threads.start("proxy", () -> tunnel(client, server));
                }
            } catch (IOException e) {
                // The proxy is closed.
            }
        });
    }

    String authority() {
        return "127.0.0.1:" + listener.getLocalPort();
    }

    private void tunnel(Socket client, URI url) {
        try (client;
                Socket server = new Socket(url.getHost(), url.getPort())) {
            StringBuilder head = new StringBuilder();
            for (int next;
                    head.indexOf("\r\n\r\n") < 0
                            && (next = client.getInputStream().read()) >= 0; ) {
                head.append((char) next);
            }
            client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
            Socket secured = tls.getSocketFactory().createSocket(client, null, true);
            Threads.start("proxy", () -> copy(secured, server));
            copy(server, secured);
        } catch (IOException e) {
            // The client sees its connection end.
        }
    }

    private static void copy(Socket from, Socket to) {
        try {
            from.getInputStream().transferTo(to.getOutputStream());
            to.shutdownOutput();
        } catch (IOException e) {
            // One side has gone.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
