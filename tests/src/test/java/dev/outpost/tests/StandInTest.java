package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.job.Egress;
import dev.outpost.job.Job;
import dev.outpost.result.ErrorCode;
import dev.outpost.support.StandIn;
import org.junit.jupiter.api.Test;

/** What the lifecycle tier takes for granted of its providers. */
class StandInTest extends Scenario {
    private Job.Builder on(StandIn standIn, String script) {
        return job(Where.LOCAL, script).sandboxProvider(standIn);
    }

    @Test
    void aCommandSeesTheEgressRuleThatTheProviderWasGiven() {
        Job.Builder job = on(StandIn.REMOTE, StandIn.SHOW_EGRESS);

        assertThat(run(job).text()).isEqualTo("open");
        assertThat(run(job.egress(Egress.denyAll())).text()).isEqualTo("only");
        assertThat(run(job.egress(Egress.allow("a.example", "b.example:8443"))).text())
                .isEqualTo("only a.example b.example:8443");
    }

    @Test
    void aCommandHasNeitherTheUsersHomeNorTheirVariables() {
        user.environment().put("PRIVATE", "1");

        assertThat(run(on(StandIn.MOUNTED, "ls -A ~; git config --global --list; echo ${PRIVATE-unset}"))
                        .text())
                .isEqualTo(".gitconfig\nsafe.directory=*\nunset");
    }

    @Test
    void aRunThatNeedsRealMountsIsRefused() {
        assertThat(failure(ErrorCode.UNSUPPORTED, inPlace(Where.LOCAL, COMMIT).sandboxProvider(StandIn.MOUNTED))
                        .remedy())
                .contains("engine tier");
    }
}
