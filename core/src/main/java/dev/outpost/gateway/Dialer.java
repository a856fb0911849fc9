package dev.outpost.gateway;

import dev.outpost.provider.http.HostProxies;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.message.BasicHttpRequest;
import org.apache.hc.core5.io.Closer;

/** Makes the gateway's outgoing connections, directly or through the host's proxy. */
final class Dialer {
    private static final int PATIENCE_MILLIS = 20_000;

    /** What a connection is for. */
    enum Use {
        HTTP,
        HTTPS,
        TUNNEL
    }

    /**
     * An open connection.
     *
     * @param proxy present if the other end is a proxy that expects whole URLs
     */
    record Line(Socket socket, Wire wire, Optional<Upstream> proxy) implements Closeable {
        @Override
        public void close() throws IOException {
            socket.close();
        }
    }

    private final HostProxies proxies;
    private final Supplier<SSLSocketFactory> tls;

    Dialer(HostProxies proxies, Supplier<SSLSocketFactory> tls) {
        this.proxies = proxies;
        this.tls = tls;
    }

    /**
     * Connects to one of the addresses that were checked. A proxy is given the name instead. If the client goes, the
     * connection is closed, also while it is being made.
     */
    Line dial(Client client, Target target, List<InetAddress> addresses, Use use) throws IOException, HttpException {
        Optional<Upstream> proxy = Upstream.choose(proxies, target, use != Use.HTTP);
        Socket socket = proxy.isEmpty()
                ? connect(client, addresses, target.port())
                : connect(
                        client,
                        List.of(InetAddress.getAllByName(proxy.get().target().host())),
                        proxy.get().target().port());
        try {
            if (proxy.isPresent() && proxy.get().tls()) {
                socket = secure(socket, proxy.get().target());
            }
            Wire wire = Wire.of(socket);
            if (proxy.isPresent() && use != Use.HTTP) {
                askForTunnel(wire, target, proxy.get());
            }
            if (use == Use.HTTPS) {
                socket = secure(socket, target);
                wire = Wire.of(socket);
            }
            // A model may think for minutes.
            socket.setSoTimeout(0);
            return new Line(socket, wire, proxy.filter(any -> use == Use.HTTP));
        } catch (IOException | HttpException e) {
            Closer.closeQuietly(socket);
            throw e;
        }
    }

    private static Socket connect(Client client, List<InetAddress> addresses, int port) throws IOException {
        IOException failure = new UnknownHostException("Its name does not resolve.");
        for (InetAddress address : addresses) {
            Socket socket = new Socket(java.net.Proxy.NO_PROXY);
            client.whenGone(socket);
            try {
                socket.connect(new InetSocketAddress(address, port), PATIENCE_MILLIS);
                socket.setSoTimeout(PATIENCE_MILLIS);
                socket.setTcpNoDelay(true);
                socket.setKeepAlive(true);
                return socket;
            } catch (IOException e) {
                socket.close();
                failure = e;
            }
        }
        throw failure;
    }

    private static void askForTunnel(Wire wire, Target target, Upstream proxy) throws IOException, HttpException {
        HttpRequest connect = new BasicHttpRequest("CONNECT", (String) null);
        connect.setHeader("Host", target);
        proxy.login().ifPresent(login -> connect.setHeader("Proxy-Authorization", login));
        wire.writeHead("CONNECT " + target + " HTTP/1.1", connect);
        int status = wire.readResponse().getCode();
        if (status / 100 != 2) {
            throw new IOException("The host's proxy " + proxy + " answered with status " + status + ".");
        }
    }

    private Socket secure(Socket plain, Target target) throws IOException {
        SSLSocket socket = (SSLSocket) tls.get().createSocket(plain, target.host(), target.port(), true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        socket.startHandshake();
        return socket;
    }
}
