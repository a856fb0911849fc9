package dev.outpost.provider.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.AddressRange;
import dev.outpost.provider.Destination;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The proxies that {@code HTTPS_PROXY}, {@code HTTP_PROXY}, {@code ALL_PROXY} and {@code NO_PROXY} name, in either case. */
public final class HostProxies {
    private final Host host;
    private final List<String> exceptions;

    public HostProxies(Host host) {
        this.host = host;
        exceptions = List.of(name(host, "no_proxy")
                .flatMap(host::variable)
                .orElse("")
                .toLowerCase(Locale.ROOT)
                .split("[,\\s]+"));
    }

    /** Fails if any of the variables cannot be used. */
    public void checkAll() {
        upstream(host, "http_proxy");
        upstream(host, "https_proxy");
    }

    /**
     * The proxy for this server, with any login in its user information. Fails if the variable that applies cannot be used.
     * This machine's loopback is never reached through a proxy, where it would mean the proxy's own.
     *
     * @param server in lower case, and in brackets if it is an IPv6 address
     * @param secure whether the connection is for {@code https}
     */
    public Optional<URI> choose(String server, int port, boolean secure) {
        boolean direct = server.equals("localhost")
                || AddressRange.literal(server)
                        .filter(InetAddress::isLoopbackAddress)
                        .isPresent()
                || exceptions.stream().anyMatch(exception -> covers(exception, server, port));
        return direct ? Optional.empty() : upstream(host, secure ? "https_proxy" : "http_proxy");
    }

    /** The value of the {@code Proxy-Authorization} header for a proxy that has a login. */
    public static Optional<String> authorization(URI proxy) {
        return Optional.ofNullable(proxy.getUserInfo())
                .map(login -> "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
    }

    private static boolean covers(String exception, String server, int port) {
        if (exception.equals("*")) {
            return true;
        }
        try {
            Destination rule = Destination.parse(exception.replaceFirst("^\\*?\\.", ""));
            return rule.port().orElse(port) == port
                    && (rule.kind() == Destination.Kind.ADDRESSES
                            ? AddressRange.literal(server)
                                    .filter(AddressRange.of(rule.host())::contains)
                                    .isPresent()
                            : ("." + server).endsWith("." + rule.host()));
        } catch (OutpostException e) {
            // The variable has no standard, and other programs skip what they cannot read too.
            return false;
        }
    }

    private static Optional<String> name(Host host, String lowerCase) {
        return Stream.of(lowerCase, lowerCase.toUpperCase(Locale.ROOT))
                .filter(name -> host.variable(name).isPresent())
                .findFirst();
    }

    private static Optional<URI> upstream(Host host, String variable) {
        return name(host, variable).or(() -> name(host, "all_proxy")).map(name -> {
            String value = host.variable(name).orElseThrow().strip();
            URI url;
            try {
                url = new URI(value.contains("://") ? value : "http://" + value).parseServerAuthority();
            } catch (URISyntaxException e) {
                throw unusable(name);
            }
            if (url.getHost() == null || !List.of("http", "https").contains(url.getScheme())) {
                throw unusable(name);
            }
            return url;
        });
    }

    /** The value may hold a password. */
    private static OutpostException unusable(String variable) {
        return new OutpostException(
                ErrorCode.INVALID_INPUT,
                variable + " is not the address of an http or https proxy, so Outpost cannot use it.",
                "Write it like http://proxy.example.com:3128, or unset it.");
    }
}
