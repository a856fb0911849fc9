package dev.outpost.tests.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.Program;
import dev.outpost.support.Lab;
import dev.outpost.support.cloud.DaytonaStandIn;
import dev.outpost.support.cloud.Mishap;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keeps the stand-in honest: Daytona's own SDK must work against it. The script holds most of the assertions. */
@Tag("engine")
@Tag("full")
class DaytonaSdkTest {
    @AutoClose
    private final DaytonaStandIn daytona = DaytonaStandIn.start();

    @TempDir
    Path home;

    @Test
    void theSdkTakesASandboxFromCreationToDeletion() {
        daytona.offerOneStepTerminals();

        assertThat(stepsPassed("tour")).contains("create", "input and live logs", "terminal", "delete");
        assertThat(daytona.requests()).anyMatch(request -> request.line().contains("cursor="));
        assertThat(daytona.sandboxes()).isEmpty();
    }

    @Test
    void theSdkMeetsTheMishapsAndAPlainClientTheTraps() {
        daytona.refuseNetworkPolicies();
        daytona.inject("POST /api/sandbox", Mishap.RATE_LIMIT, 1);
        daytona.inject("POST /api/sandbox", Mishap.ERROR_AFTER, 1);
        daytona.inject("GET .*/logs", Mishap.CUT, 1);

        assertThat(stepsPassed("mishaps")).containsExactly("refusals", "cut logs", "plain client");
        assertThat(daytona.sandboxes()).containsExactly("first");
        daytona.expire("first");
        assertThat(daytona.sandboxes()).isEmpty();
    }

    private List<String> stepsPassed(String scenario) {
        Map<String, String> variables = new HashMap<>(daytona.environment());
        variables.putAll(
                Map.of("HOME", home.toString(), "SDKS", Lab.require("OUTPOST_TEST_SDKS"), "IMAGE", Lab.image()));
        Path script = Lab.root().resolve("tests/src/test/resources/dev/outpost/tests/cloud/daytona-sdk.mjs");
        Program.Exit exit = new Program(
                        variables, List.of(Lab.require("OUTPOST_TEST_NODE"), script.toString(), scenario))
                .in(home)
                .limit(Duration.ofMinutes(3))
                .run();
        assertThat(exit.status()).as(exit.text() + "\n" + exit.error()).isZero();
        return exit.text().lines().toList();
    }
}
