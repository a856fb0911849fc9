package dev.outpost.testkit;

import static dev.outpost.testkit.Execution.living;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.outpost.provider.Command;
import dev.outpost.provider.Lease;
import dev.outpost.provider.Placement;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/**
 * What Outpost relies on in every provider. Extend it with a test class that names the provider. The inherited tests of
 * commands and files share one sandbox, and those of the lifecycle, here, allocate a few more, one at a time.
 */
public abstract class SandboxProviderContract extends TerminalContract {
    protected SandboxProviderContract() {}

    /** The provider to test. It may abort, to skip the tests where it cannot run. */
    @Override
    protected abstract SandboxProvider provider();

    /** The same provider as recovery makes it: with no settings. */
    @Override
    protected abstract SandboxProvider providerWithoutSettings();

    /** The host's variables, given an empty directory that can serve as the user's home. */
    @Override
    protected abstract Map<String, String> environment(Path home);

    /** The shortest lifetime in which the provider can start a sandbox and one command. */
    protected Duration shortLifetime() {
        return Duration.ofSeconds(5);
    }

    @Test
    final void aDetachedSandboxIsFoundAndItsProcessesCanBeEnded() throws Exception {
        SandboxSpec spec = spec(Duration.ofMinutes(10)).build();
        try {
            Lease first = provider().acquire(host(), spec);
            List<String> pids = new Execution(first, Command.shell(SLEEPER)).awaitLines(1);
            first.detach();
            Lease found = find(spec).orElseThrow();
            assertThat(List.of(found.home(), found.directory())).containsExactly(first.home(), first.directory());
            found.killAll();
            assertThat(living(found, pids)).isEmpty();
            found.detach();
        } finally {
            providerWithoutSettings().remove(host(), spec.locator());
        }
        assertThat(find(spec)).isEmpty();
        providerWithoutSettings().remove(host(), spec.locator());
    }

    @Test
    final void closingRemovesTheSandboxEvenWhenInterruptedAndMayBeRepeated() throws Exception {
        SandboxSpec spec = spec(Duration.ofMinutes(10)).build();
        try (Lease lease = provider().acquire(host(), spec)) {
            Execution sleeper = new Execution(lease, Command.shell(SLEEPER));
            sleeper.awaitLines(1);
            Thread.currentThread().interrupt();
            closeEarly(lease);
            assertThat(Thread.interrupted()).isTrue();
            assertCutShort(sleeper);
            assertThat(find(spec)).isEmpty();
        }
    }

    @Test
    final void anInterruptedAcquireLeavesNothing() {
        SandboxSpec spec = spec(Duration.ofMinutes(10)).build();
        Thread.currentThread().interrupt();
        Throwable failure =
                catchThrowable(() -> provider().acquire(host(), spec).close());
        assertThat(Thread.interrupted()).isTrue();
        assertThat(failure)
                .isInstanceOfSatisfying(
                        OutpostException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.CANCELLED));
        assertThat(find(spec)).isEmpty();
    }

    @Test
    final void everythingStopsAtTheLifetimeAndADiskThatIsKeptIsWhole() throws Exception {
        SandboxSpec spec = spec(shortLifetime()).build();
        try (Lease lease = provider().acquire(host(), spec)) {
            String file = lease.directory() + "/work";
            Execution sleeper = new Execution(lease, Command.shell("printf kept >\"$1\"; " + SLEEPER, file));
            sleeper.awaitLines(1);
            assertCutShort(sleeper);
            Optional<Lease> found = find(spec);
            if (placement() != Placement.REMOTE || found.isPresent()) {
                assertThat(download(found.orElseThrow(), file)).asString(UTF_8).isEqualTo("kept");
                found.orElseThrow().detach();
            }
        }
    }

    private static void assertCutShort(Execution execution) throws InterruptedException {
        try {
            assertThat(execution.process.waitFor()).isGreaterThan(128);
        } catch (OutpostException e) {
            assertThat(e.code()).isEqualTo(ErrorCode.SANDBOX_LOST);
        }
    }

    /** The compiler warns of a plain call inside a try-with-resources. */
    private static void closeEarly(Lease lease) {
        lease.close();
    }
}
