package dev.outpost.daytona;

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
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * Runs each sandbox in Daytona. It reads {@code DAYTONA_API_KEY}, or {@code DAYTONA_JWT_TOKEN} and
 * {@code DAYTONA_ORGANIZATION_ID}, which stay on the host.
 */
public final class DaytonaSandboxProvider implements SandboxProvider {
    private final Connection connection;
    private final Hosted hosted;

    private DaytonaSandboxProvider(Connection connection, ObjectNode wanted) {
        this.connection = connection;
        hosted = new Hosted(
                DaytonaAccount.TITLE, (host, locator, recorded) -> new DaytonaAccount(host, recorded, wanted));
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
        return Hosted.CAPABILITIES;
    }

    @Override
    public Locator locate(Host host, String name) {
        return Locator.of(
                name, connection.details(host.variable("DAYTONA_API_URL").orElse("https://app.daytona.io/api")));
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
    public void remove(Host host, Locator locator) {
        hosted.remove(host, locator);
    }

    @Override
    public List<Diagnosis> diagnose(Host host) {
        return hosted.diagnose(host, () -> locate(host, "doctor"));
    }

    /** Builds a {@link DaytonaSandboxProvider}. A size needs an image, since a snapshot has its own. */
    public static final class Builder {
        private final ObjectNode wanted = Service.object();
        private Connection connection = Connection.USUAL;

        private Builder() {}

        /** A public image, from which Daytona builds the sandbox. It replaces a snapshot. */
        public Builder image(String image) {
            // It goes into a Dockerfile.
            if (!image.matches("\\w[\\w.:/@-]*")) {
                throw new OutpostException(
                        ErrorCode.INVALID_INPUT, "'" + image + "' is not an image's name.", "Write it like node:24.");
            }
            wanted.without("snapshot").putObject("buildInfo").put("dockerfileContent", "FROM " + image + "\n");
            return this;
        }

        /** A snapshot's name, such as {@code daytona-medium}. It replaces an image. */
        public Builder snapshot(String snapshot) {
            wanted.put("snapshot", snapshot).remove("buildInfo");
            return this;
        }

        public Builder cpus(int cpus) {
            wanted.put("cpu", cpus);
            return this;
        }

        /** Whole gigabytes, such as {@code 4g}. */
        public Builder memory(String size) {
            wanted.put("memory", gigabytes(size));
            return this;
        }

        /** Whole gigabytes, such as {@code 10g}. */
        public Builder disk(String size) {
            wanted.put("disk", gigabytes(size));
            return this;
        }

        /** Default: {@code DAYTONA_TARGET}, else the organisation's. */
        public Builder region(String region) {
            wanted.put("target", region);
            return this;
        }

        /** Default: {@code DAYTONA_API_URL}, else Daytona's own service. */
        public Builder apiUrl(URI url) {
            connection = connection.withApiUrl(url.toString());
            return this;
        }

        /** How long a request or a stream may be silent before it is tried again. Default: 60 seconds. */
        public Builder requestTimeout(Duration timeout) {
            connection = connection.withPatience(timeout);
            return this;
        }

        /** How long a sandbox goes on running after Outpost has died, rounded up to minutes. Default: 15 minutes. */
        public Builder renewal(Duration window) {
            connection = connection.withWindow(window);
            return this;
        }

        public DaytonaSandboxProvider build() {
            return new DaytonaSandboxProvider(connection, wanted.deepCopy());
        }

        private static int gigabytes(String size) {
            if (!size.matches("(?i)[1-9][0-9]{0,3}gb?")) {
                throw new OutpostException(
                        ErrorCode.INVALID_INPUT,
                        "'" + size + "' is not a size in whole gigabytes.",
                        "Write it like 4g.");
            }
            return Integer.parseInt(size.replaceAll("[^0-9]", ""));
        }
    }
}
