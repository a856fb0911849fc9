package dev.outpost.gateway;

import dev.outpost.io.AddressRange;
import java.net.InetAddress;
import java.net.URI;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hc.core5.http.ProtocolException;

/**
 * Where a request wants to go.
 *
 * @param host in lower case, and in brackets if it is an IPv6 address
 */
record Target(String host, int port) {
    private static final Pattern AUTHORITY =
            Pattern.compile("(\\[[0-9a-f:.]{2,45}]|[a-z0-9_.-]{0,252}[a-z0-9_-])\\.?(?::([0-9]{1,5}))?");

    static Target parse(String authority, int defaultPort) throws ProtocolException {
        Matcher parts = AUTHORITY.matcher(authority.toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new ProtocolException("The destination is not HOST:PORT.");
        }
        return new Target(parts.group(1), parts.group(2) == null ? defaultPort : Integer.parseInt(parts.group(2)));
    }

    static Target of(URI url) {
        return new Target(
                url.getHost().toLowerCase(Locale.ROOT).replaceFirst("\\.$", ""),
                url.getPort() >= 0 ? url.getPort() : "https".equals(url.getScheme()) ? 443 : 80);
    }

    /** The address, if the host is one. Nothing is looked up. */
    Optional<InetAddress> address() {
        return AddressRange.literal(host);
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
