package dev.outpost.provider.http;

import dev.outpost.io.Threads;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Sends a request through the proxy that the host's variables name. It follows no redirect, which could take a credential elsewhere. */
public record HostHttp(Host host) {
    private static final Duration PATIENCE = Duration.ofSeconds(45);

    public HttpResponse<String> send(URI url, String method, @Nullable JsonNode body, Map<String, String> headers)
            throws IOException {
        HttpClient.Builder client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .timeout(PATIENCE)
                .header("Content-Type", "application/json")
                .header("User-Agent", "outpost")
                .method(
                        method,
                        body == null
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofString(body.toString()));
        headers.forEach(request::header);
        new HostProxies(host)
                .choose(url.getHost().toLowerCase(Locale.ROOT), port(url), isSecure(url))
                .ifPresent(proxy -> useProxy(proxy, url, client, request));
        try {
            return client.build().send(request.build(), HttpResponse.BodyHandlers.ofString());
        } catch (InterruptedException e) {
            throw Threads.interrupted();
        }
    }

    private static void useProxy(URI proxy, URI url, HttpClient.Builder client, HttpRequest.Builder request) {
        if (isSecure(proxy)) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "Outpost cannot reach " + url.getHost() + " through the https:// proxy " + proxy.getHost() + ".",
                    "Name an http:// proxy.");
        }
        client.proxy(ProxySelector.of(InetSocketAddress.createUnresolved(proxy.getHost(), port(proxy))));
        HostProxies.authorization(proxy).ifPresent(login -> {
            // Without this, Java sends no login when it asks a proxy for a tunnel.
            System.getProperties().putIfAbsent("jdk.http.auth.tunneling.disabledSchemes", "");
            request.header("Proxy-Authorization", login);
        });
    }

    private static boolean isSecure(URI address) {
        return address.getScheme().equals("https");
    }

    private static int port(URI address) {
        return address.getPort() >= 0 ? address.getPort() : isSecure(address) ? 443 : 80;
    }
}
