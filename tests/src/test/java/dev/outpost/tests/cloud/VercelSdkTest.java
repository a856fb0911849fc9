package dev.outpost.tests.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.Program;
import dev.outpost.support.Lab;
import dev.outpost.support.cloud.Mishap;
import dev.outpost.support.cloud.VercelStandIn;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keeps the stand-in honest: Vercel's own SDK must work against it. The script holds most of the assertions. */
@Tag("engine")
@Tag("full")
class VercelSdkTest {
    @AutoClose
    private final VercelStandIn vercel = VercelStandIn.start();

    @TempDir
    Path home;

    @Test
    void theSdkRunsFeedsAndKillsCommands() {
        passes("commands");
    }

    @Test
    void theSdkMovesFilesBothWays() {
        passes("files");
    }

    @Test
    void theSdkRecoversFromCutStreamsRateLimitsAndErrors() {
        vercel.inject("POST /v3/sandboxes", Mishap.ERROR, 1);
        vercel.inject("POST .*/stdin", Mishap.RATE_LIMIT, 1);
        vercel.inject("GET .*/logs", Mishap.CUT, 1);
        vercel.inject("POST .*/extend-timeout", Mishap.ERROR_AFTER, 1);
        passes("mishaps");
        assertThat(vercel.pendingMishaps()).isZero();
        assertThat(vercel.sandboxes()).hasSize(1);
        assertThat(vercel.requests())
                .filteredOn(request -> request.line().contains("/logs"))
                .hasSize(2);
    }

    @Test
    void theSdkSetsNetworkPoliciesAndReadsThemBack() {
        passes("policies");
    }

    @Test
    void theSdkListsStopsResumesAndDeletesSandboxes() {
        passes("lifecycle");
        assertThat(vercel.sandboxes()).containsExactly("a", "c", "d");
    }

    @Test
    void theAddressThatTheSdkFetchesLeadsToARealTerminal() {
        passes("terminal");
    }

    @Test
    void theSdkSeesSilenceAndBrokenStreamsAsFailures() {
        vercel.inject("POST /v3/sandboxes", Mishap.SILENCE, 1);
        vercel.inject("POST /v3/sandboxes", Mishap.LONG_RATE_LIMIT, 1);
        vercel.inject("GET .*/logs", Mishap.STALL, 1);
        vercel.inject("POST .*/fs/read|GET /terminal/.*", Mishap.CUT, 2);
        passes("silences");
        assertThat(vercel.sandboxes()).hasSize(1);
    }

    @Test
    void anAccountMayRefuseOrIgnoreAPolicy() {
        vercel.refuseNetworkPolicies();
        passes("refusedPolicy");
        assertThat(vercel.sandboxes()).isEmpty();
        vercel.ignoreNetworkPolicies();
        passes("ignoredPolicy");
    }

    private void passes(String scenario) {
        Map<String, String> environment = new HashMap<>(vercel.environment());
        environment.put("HOME", home.toString());
        Path script = Lab.root().resolve("tests/src/test/resources/dev/outpost/tests/cloud/vercel-sdk.mjs");
        List<String> command = List.of(
                Lab.require("OUTPOST_TEST_NODE"),
                script.toString(),
                Lab.require("OUTPOST_TEST_SDKS"),
                vercel.url().toString(),
                scenario);
        Program.Exit exit = new Program(environment, command)
                .in(home)
                .limit(Duration.ofMinutes(2))
                .run();
        assertThat(exit.text()).as(exit.error()).isEqualTo("passed " + scenario);
    }
}
