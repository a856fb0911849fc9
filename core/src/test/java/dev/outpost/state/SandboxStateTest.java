package dev.outpost.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.outpost.provider.Locator;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SandboxStateTest {
    private static final Locator HELPER = Locator.of("helper", Map.of("region", "north"));
    private static final SandboxState PLANNED = SandboxState.planned("cloud", Locator.of("own", Map.of()));
    private static final SandboxState REQUESTED = PLANNED.at(SandboxState.Stage.REQUESTED);

    @Test
    void whileAHelperMayExistOnlyItCanBeUnderWay() {
        assertThat(REQUESTED.withHelper(HELPER, true).lastRequested())
                .extracting(Locator::name, Locator::details)
                .containsExactly(tuple("helper", Map.of("region", "north")));
    }

    @Test
    void afterItsHelpersTheSandboxItselfCanBeUnderWay() {
        assertThat(REQUESTED.withHelper(HELPER, true).withHelper(HELPER, false).lastRequested())
                .extracting(Locator::name)
                .containsExactly("own");
    }

    @Test
    void nothingIsUnderWayBeforeTheRequestOrAfterItsAnswer() {
        assertThat(PLANNED.lastRequested()).isEmpty();
        assertThat(REQUESTED.at(SandboxState.Stage.ACQUIRED).lastRequested()).isEmpty();
    }
}
