package dev.outpost.vercel;

import dev.outpost.hosted.Connection;
import dev.outpost.hosted.Hosted;
import dev.outpost.hosted.Service;
import dev.outpost.provider.Capabilities;
import dev.outpost.provider.Diagnosis;
import dev.outpost.provider.Host;
import dev.outpost.provider.Lease;
import dev.outpost.provider.Locator;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxSpec;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * Runs each sandbox in Vercel Sandbox. It reads {@code VERCEL_TOKEN}, {@code VERCEL_TEAM_ID} and
 * {@code VERCEL_PROJECT_ID}, or {@code VERCEL_OIDC_TOKEN}, which stay on the host.
 */
public final class VercelSandboxProvider implements SandboxProvider {
    private static final Duration GRACE = Duration.ofMinutes(5);

    private final Connection connection;
    private final Hosted hosted;

    private VercelSandboxProvider(Connection connection, ObjectNode wanted) {
        this.connection = connection;
        hosted = new Hosted(
                VercelAccount.TITLE, (host, locator, recorded) -> new VercelAccount(host, locator, recorded, wanted));
    }

    /** Uses Vercel's default image, size and region. */
    public static VercelSandboxProvider create() {
        return builder().build();
    }

    public static Builder builder() {
        return new Builder();
    }

    @Override
    public String name() {
        return "vercel";
    }

    @Override
    public Capabilities capabilities() {
        return Hosted.CAPABILITIES;
    }

    @Override
    public Locator locate(Host host, String name) {
        Map<String, String> details = connection.details("https://api.vercel.com");
        details.putAll(VercelAccount.scope(host));
        return Locator.of(name, details);
    }

    @Override
    public Lease acquire(Host host, SandboxSpec spec) {
        return hosted.acquire(host, spec, Collections.min(List.of(GRACE, spec.lifetime())));
    }

    @Override
    public Optional<Lease> find(Host host, Locator locator) {
        return hosted.find(host, locator);
    }

    @Override
    public void remove(Host host, Locator locator) {
        hosted.remove(host, locator);
    }

    @Override
    public List<Diagnosis> diagnose(Host host) {
        return hosted.diagnose(host, () -> locate(host, "doctor"));
    }

    /** Builds a {@link VercelSandboxProvider}. */
    public static final class Builder {
        private final ObjectNode wanted = Service.object();
        private Connection connection = Connection.USUAL;

        private Builder() {}

        /** An image in Vercel's own store, such as {@code vercel/sandbox/node:24}. It replaces a snapshot. */
        public Builder image(String image) {
            wanted.put("image", image).remove("source");
            return this;
        }

        /** The id of a snapshot to start from. It replaces an image. */
        public Builder snapshot(String id) {
            wanted.without("image").putObject("source").put("type", "snapshot").put("snapshotId", id);
            return this;
        }

        /** Each comes with 2 GB of memory. */
        public Builder cpus(int cpus) {
            wanted.putObject("resources").put("vcpus", cpus);
            return this;
        }

        public Builder region(String region) {
            wanted.put("region", region);
            return this;
        }

        /** Default: Vercel's own service. */
        public Builder apiUrl(URI url) {
            connection = connection.withApiUrl(url.toString());
            return this;
        }

        /** How long a request or a stream may be silent before it is tried again. Default: 60 seconds. */
        public Builder requestTimeout(Duration timeout) {
            connection = connection.withPatience(timeout);
            return this;
        }

        /** How long a sandbox goes on running, and being billed, after Outpost has died. Default: 15 minutes. */
        public Builder renewal(Duration window) {
            connection = connection.withWindow(window);
            return this;
        }

        public VercelSandboxProvider build() {
            return new VercelSandboxProvider(connection, wanted.deepCopy());
        }
    }
}
