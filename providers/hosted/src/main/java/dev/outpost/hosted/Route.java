package dev.outpost.hosted;

import dev.outpost.provider.http.HostProxies;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;

/** The way to a server: the JVM's proxy if it has one for that server, else the one that the host's variables name. */
record Route(Optional<URI> proxy) {
    private static final String NO_TUNNEL_LOGIN = "jdk.http.auth.tunneling.disabledSchemes";
    private static final Map<Optional<InetSocketAddress>, HttpClient> CLIENTS = new ConcurrentHashMap<>();

    static Route to(URI url, HostProxies proxies) {
        ProxySelector jvm = ProxySelector.getDefault();
        if (jvm != null && jvm.select(url).stream().anyMatch(proxy -> proxy.type() == Proxy.Type.HTTP)) {
            return new Route(Optional.empty());
        }
        boolean secure = url.getScheme().equals("https");
        Optional<URI> proxy = proxies.choose(
                url.getHost().toLowerCase(Locale.ROOT), url.getPort() >= 0 ? url.getPort() : secure ? 443 : 80, secure);
        if (proxy.filter(chosen -> chosen.getScheme().equals("https")).isPresent()) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "Java's HTTP client cannot speak TLS to the proxy "
                            + proxy.get().getHost() + ".",
                    "Name an http:// proxy, or add " + url.getHost() + " to NO_PROXY.");
        }
        if (proxy.flatMap(HostProxies::authorization).isPresent()) {
            // By default Java drops the login from a tunnel's request. It reads this once, before its first request.
            System.getProperties().putIfAbsent(NO_TUNNEL_LOGIN, "");
        }
        return new Route(proxy);
    }

    HttpClient client() {
        return CLIENTS.computeIfAbsent(address(), address -> {
            // Servers that also speak WebSocket refuse the upgrade to HTTP/2.
            HttpClient.Builder client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
            address.map(ProxySelector::of).ifPresent(client::proxy);
            return client.build();
        });
    }

    void addLogin(BiConsumer<String, String> header) {
        proxy.flatMap(HostProxies::authorization).ifPresent(login -> header.accept("Proxy-Authorization", login));
    }

    /** Completes "no answer from HOST". It leaves out the login. */
    String describe() {
        return address()
                .map(address -> " through the proxy " + address.getHostString() + ":" + address.getPort())
                .orElse("");
    }

    private Optional<InetSocketAddress> address() {
        return proxy.map(
                url -> InetSocketAddress.createUnresolved(url.getHost(), url.getPort() >= 0 ? url.getPort() : 80));
    }
}
