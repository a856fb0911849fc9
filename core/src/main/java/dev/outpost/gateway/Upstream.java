package dev.outpost.gateway;

import dev.outpost.provider.http.HostProxies;
import java.util.Optional;

/** One of the host's proxies, with the value of its {@code Proxy-Authorization} header. */
record Upstream(Target target, boolean tls, Optional<String> login) {
    static Optional<Upstream> choose(HostProxies proxies, Target server, boolean tunnel) {
        return proxies.choose(server.host(), server.port(), tunnel)
                .map(url ->
                        new Upstream(Target.of(url), url.getScheme().equals("https"), HostProxies.authorization(url)));
    }

    @Override
    public String toString() {
        return target.toString();
    }
}
