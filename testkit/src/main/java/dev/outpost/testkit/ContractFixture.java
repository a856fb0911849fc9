package dev.outpost.testkit;

import static java.util.Objects.requireNonNull;

import dev.outpost.provider.Command;
import dev.outpost.provider.Host;
import dev.outpost.provider.Lease;
import dev.outpost.provider.Locator;
import dev.outpost.provider.Placement;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxSpec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** The provider under test, and the sandbox that most of the contract's tests share. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ContractFixture {
    static final String HOST_VARIABLE = "OUTPOST_CONTRACT_HOST_ONLY";
    static final String AWKWARD = "-n 'a' \"b\" $(false) `false` $HOME \\n {{X}} *\n\tcaf\u00e9 \u2603\r\n\n";
    static final String SLEEPER = "echo $$; exec sleep 600";

    Path scratch = Path.of("");
    private @Nullable Lease shared;
    private @Nullable Locator sharedLocator;

    abstract SandboxProvider provider();

    abstract SandboxProvider providerWithoutSettings();

    abstract Map<String, String> environment(Path home);

    @BeforeAll
    final void makeHome(@TempDir Path directory) throws IOException {
        scratch = directory.toRealPath();
        Files.createDirectory(scratch.resolve("home"));
    }

    @AfterAll
    final void closeSharedSandbox() {
        if (shared != null) {
            shared.close();
        }
    }

    final Lease lease() {
        if (shared == null) {
            SandboxSpec spec = spec(Duration.ofMinutes(30)).build();
            shared = provider().acquire(host(), spec);
            sharedLocator = spec.locator();
        }
        return shared;
    }

    /** Where another process finds the shared sandbox. */
    final Locator locator() {
        lease();
        return requireNonNull(sharedLocator);
    }

    final Execution start(String script) {
        return new Execution(lease(), Command.shell(script));
    }

    final Optional<Lease> find(SandboxSpec spec) {
        return providerWithoutSettings().find(host(), spec.locator());
    }

    final SandboxSpec.Builder spec(Duration lifetime) {
        return SandboxSpec.builder(provider().locate(host(), "outpost-contract-" + UUID.randomUUID()), lifetime);
    }

    final Placement placement() {
        return provider().capabilities().placement();
    }

    final Host host() {
        Map<String, String> variables = new HashMap<>(environment(scratch.resolve("home")));
        variables.put(HOST_VARIABLE, "1");
        return Host.of(variables, scratch.resolve("state"));
    }

    static byte[] download(Lease lease, String path) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        lease.download(path, bytes);
        return bytes.toByteArray();
    }

    static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }
}
