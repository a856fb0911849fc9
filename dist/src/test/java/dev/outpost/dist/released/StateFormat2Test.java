package dev.outpost.dist.released;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.result.ErrorCode;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The state that 0.2.0 stored. */
class StateFormat2Test extends StoredState {
    @Override
    String release() {
        return "0.2.0";
    }

    @Test
    void everyRunIsShownAndLoggedAsItWas() throws IOException {
        assertThat(json("runs")).hasSize(18).hasSameSizeAs(shown);
        for (JsonNode run : shown) {
            assertShownAndLoggedAsBefore(run.path("id").asString());
        }
    }

    @Test
    void heldAndDiscardedWorkLandsByItsNameAndTheStoredRulesStillHold() {
        assertRefused(ErrorCode.PROTECTED_PATH, "guarded");
        assertRefused(ErrorCode.CHECK_FAILED, "failed-check");

        json("land", "held");
        json("land", "discarded");

        assertThat(filesOnMain())
                .contains("held.txt", "discarded.txt")
                .doesNotContain("guarded.txt", "failed-check.txt");
        assertThat(runs.report("held").steps().get(0).checks()).hasSize(2);
    }

    @Test
    void killedRunsAreRecoveredAndAKilledBatchGoesOnFromItsStoredBriefs() {
        json("recover", "--all");
        json("land", id("killed"), "--auto-commit");
        JsonNode members = json("batch", "--name=backlog");

        assertThat(members.findValuesAsString("verdict")).containsExactly("passed", "passed", "passed");
        assertThat(filesOnMain()).contains("killed-loose.txt", "draft.txt", "third.txt");
        assertThat(json("diff", id("killed-current")).path("patch").asString()).contains("+++ b/in-place.txt");
    }
}
