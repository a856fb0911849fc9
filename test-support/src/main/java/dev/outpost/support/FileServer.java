package dev.outpost.support;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.outpost.io.Program;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** Serves a directory at the address that containers reach, and answers a PUT with its body. */
public final class FileServer implements AutoCloseable {
    public final List<String> requests = new CopyOnWriteArrayList<>();

    /** The paths whose content was sent. */
    public final List<String> downloads = new CopyOnWriteArrayList<>();

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Path root;
    private final HttpServer server;

    public FileServer(Path root) throws IOException {
        this(root, HttpServer.create(new InetSocketAddress(Lab.hostAddress(), 0), 500));
    }

    private FileServer(Path root, HttpServer server) {
        this.root = root;
        this.server = server;
        server.createContext("/", this::serve);
        server.setExecutor(threads);
        server.start();
    }

    /** With HTTPS. It writes its certificate into the folder, as {@code certificate.pem} and in {@code keys.p12}, whose password is "secret". */
    public static FileServer secure(Path root, Path folder) throws IOException, GeneralSecurityException {
        Program.Exit made = new Program(
                        System.getenv(),
                        List.of("sh", "-ec", """
            "$0" -genkeypair -keyalg EC -alias own -dname CN=test -ext "san=ip:$1" -keystore keys.p12 -storepass secret
            "$0" -exportcert -rfc -alias own -keystore keys.p12 -storepass secret >certificate.pem
            """, System.getProperty("java.home") + "/bin/keytool", Lab.hostAddress()))
                .in(folder)
                .run();
        if (!made.ok()) {
            throw new IOException(made.error());
        }
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(
                KeyStore.getInstance(folder.resolve("keys.p12").toFile(), "secret".toCharArray()),
                "secret".toCharArray());
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), null, null);
        HttpsServer server = HttpsServer.create(new InetSocketAddress(Lab.hostAddress(), 0), 500);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        return new FileServer(root, server);
    }

    public String authority() {
        return Lab.hostAddress() + ":" + server.getAddress().getPort();
    }

    public String url() {
        return (server instanceof HttpsServer ? "https://" : "http://") + authority();
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath();
            requests.add(path);
            Path file = root.resolve(path.substring(1));
            if (exchange.getRequestMethod().equals("PUT")) {
                byte[] body = exchange.getRequestBody().readAllBytes();
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(body);
            } else if (!Files.isRegularFile(file)) {
                exchange.sendResponseHeaders(404, -1);
            } else if (exchange.getRequestMethod().equals("HEAD")) {
                exchange.sendResponseHeaders(200, -1);
            } else {
                downloads.add(path);
                exchange.sendResponseHeaders(200, Files.size(file));
                Files.copy(file, exchange.getResponseBody());
            }
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
