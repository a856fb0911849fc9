package dev.outpost.vercel;

import dev.outpost.hosted.Connection;
import dev.outpost.hosted.Hosted;
import dev.outpost.hosted.builder.HostedBuilder;
import dev.outpost.provider.Capabilities;
import dev.outpost.provider.Diagnosis;
import dev.outpost.provider.Host;
import dev.outpost.provider.Lease;
import dev.outpost.provider.Locator;
import dev.outpost.provider.ProviderTable;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxSpec;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Runs each sandbox in Vercel Sandbox. It reads {@code VERCEL_TOKEN}, {@code VERCEL_TEAM_ID} and
 * {@code VERCEL_PROJECT_ID}, or {@code VERCEL_OIDC_TOKEN}, which stay on the host.
 */
public final class VercelSandboxProvider implements SandboxProvider {
    private static final Duration GRACE = Duration.ofMinutes(5);

    private final ProviderTable table;
    private final Connection connection;
    private final Hosted hosted;

    VercelSandboxProvider(ProviderTable table) {
        this.table = table;
        connection = Connection.of(table);
        hosted = new Hosted(
                VercelAccount.TITLE, (host, locator, recorded) -> new VercelAccount(host, locator, recorded, table));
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
        return Hosted.capabilities();
    }

    @Override
    public Optional<Map<String, Object>> settings() {
        return Optional.of(table.values());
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
    public void awaitCreation(Host host, Locator locator) {
        hosted.awaitCreation(host, locator);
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
    public static final class Builder extends HostedBuilder<Builder> {
        private Builder() {
            super(new VercelProviderFactory());
        }

        public VercelSandboxProvider build() {
            return new VercelSandboxProvider(table());
        }
    }
}
