package dev.outpost.daytona;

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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Runs each sandbox in Daytona. It reads {@code DAYTONA_API_KEY}, or {@code DAYTONA_JWT_TOKEN} and
 * {@code DAYTONA_ORGANIZATION_ID}, which stay on the host.
 */
public final class DaytonaSandboxProvider implements SandboxProvider {
    private final ProviderTable table;
    private final Connection connection;
    private final Hosted hosted;

    DaytonaSandboxProvider(ProviderTable table) {
        this.table = table;
        connection = Connection.of(table);
        hosted = new Hosted(
                DaytonaAccount.TITLE, (host, locator, recorded) -> new DaytonaAccount(host, recorded, table));
    }

    /** Uses Daytona's default snapshot and region. */
    public static DaytonaSandboxProvider create() {
        return builder().build();
    }

    public static Builder builder() {
        return new Builder();
    }

    @Override
    public String name() {
        return "daytona";
    }

    @Override
    public Capabilities capabilities() {
        return Hosted.capabilities(Capabilities.Feature.LASTING_DISK);
    }

    @Override
    public Optional<Map<String, Object>> settings() {
        return Optional.of(table.values());
    }

    @Override
    public Locator locate(Host host, String name) {
        return Locator.of(
                name, connection.details(host.variable("DAYTONA_API_URL").orElse(DaytonaAccount.USUAL_URL)));
    }

    @Override
    public Lease acquire(Host host, SandboxSpec spec) {
        return hosted.acquire(host, spec, Duration.ZERO);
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
        List<Diagnosis> findings = new ArrayList<>(hosted.diagnose(host, () -> locate(host, "doctor")));
        if (findings.get(0).level() == Diagnosis.Level.OK) {
            findings.add(
                    Diagnosis.ok(
                            "On its tiers 1 and 2, a sandbox reaches only the package, Git and model hosts on Daytona's list."));
            if (table.text("snapshot").isEmpty() && table.text("memory").isEmpty()) {
                findings.add(Diagnosis.warning(
                        "Daytona's default sandbox has 1 GiB of memory and 3 GiB of disk, too little for many builds.",
                        "Set snapshot = \"daytona-medium\", or an image with memory and disk."));
            }
        }
        return findings;
    }

    /** Builds a {@link DaytonaSandboxProvider}. A size needs an image, since a snapshot has its own. */
    public static final class Builder extends HostedBuilder<Builder> {
        private Builder() {
            super(new DaytonaProviderFactory());
        }

        /** Whole gigabytes, such as {@code 4g}. */
        public Builder memory(String size) {
            return use(table().with("memory", size));
        }

        /** Whole gigabytes, such as {@code 10g}. */
        public Builder disk(String size) {
            return use(table().with("disk", size));
        }

        /** Whether the server enforces an egress rule of names. Default: only Daytona's own does, and no other gets such a rule. */
        public Builder enforcesNames(boolean enforces) {
            return use(table().with("enforces-names", enforces));
        }

        public DaytonaSandboxProvider build() {
            return new DaytonaSandboxProvider(table());
        }
    }
}
