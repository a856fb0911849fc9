package dev.outpost.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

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

/** The proxies that the host's variables name. */
final class HostProxies {
    /** A proxy, with the value of its {@code Proxy-Authorization} header. */
    record Upstream(Target target, boolean tls, Optional<String> login) {
        @Override
        public String toString() {
            return target.toString();
        }
    }

    private final Host host;
    private final List<String> exceptions;

    HostProxies(Host host) {
        this.host = host;
        exceptions = List.of(name(host, "no_proxy")
                .flatMap(host::variable)
                .orElse("")
                .toLowerCase(Locale.ROOT)
                .split("[,\\s]+"));
    }

    /** Fails if any of the variables cannot be used. */
    void checkAll() {
        upstream(host, "http_proxy");
        upstream(host, "https_proxy");
    }

    /**
     * Fails if the variable that applies cannot be used. This machine's loopback is never reached through a proxy, where it
     * would mean the proxy's own.
     */
    Optional<Upstream> choose(Target target, boolean tunnel) {
        boolean direct = target.host().equals("localhost")
                || target.address().filter(InetAddress::isLoopbackAddress).isPresent()
                || exceptions.stream().anyMatch(exception -> covers(exception, target));
        return direct ? Optional.empty() : upstream(host, tunnel ? "https_proxy" : "http_proxy");
    }

    private static boolean covers(String exception, Target target) {
        if (exception.equals("*")) {
            return true;
        }
        try {
            Destination rule = Destination.parse(exception.replaceFirst("^\\*?\\.", ""));
            return rule.port().orElse(target.port()) == target.port()
                    && (rule.kind() == Destination.Kind.ADDRESSES
                            ? target.address()
                                    .filter(Range.of(rule.host())::contains)
                                    .isPresent()
                            : ("." + target.host()).endsWith("." + rule.host()));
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

    private static Optional<Upstream> upstream(Host host, String variable) {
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
            return new Upstream(
                    Target.of(url),
                    url.getScheme().equals("https"),
                    Optional.ofNullable(url.getUserInfo())
                            .map(login -> "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8))));
        });
    }

    /** The value may hold a password. */
    private static OutpostException unusable(String variable) {
        return new OutpostException(
                ErrorCode.INVALID_INPUT,
                variable + " is not the address of an http or https proxy, so the gateway cannot use it.",
                "Write it like http://proxy.example.com:3128, or unset it.");
    }
}
