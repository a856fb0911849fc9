package dev.outpost.tests.network;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.job.Egress;
import dev.outpost.job.Job;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.bubblewrap.BubblewrapSandboxProvider;
import dev.outpost.result.Result;
import dev.outpost.support.Lab;
import dev.outpost.testkit.model.ScriptedModel;
import dev.outpost.testkit.model.Step;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BubblewrapEgressTest extends EgressContract {
    @BeforeEach
    void installAgents() {
        user.environment().merge("PATH", Lab.hostTools() + "/bin", (path, first) -> first + ":" + path);
    }

    @Override
    SandboxProvider provider() {
        return BubblewrapSandboxProvider.create();
    }

    @Override
    List<String> flags() {
        return List.of("--sandbox", "bubblewrap");
    }

    @Test
    void withoutARuleAllButTheHostsLoopbackIsReachedUnlessTheUserSharesTheNetwork() {
        try (ScriptedModel own = ScriptedModel.start(Step.say("Unused"))) {
            Job.Builder job =
                    job("curl -s $SERVER/hello; echo; for way in --noproxy= --noproxy=*; do curl -s -o /dev/null -w '%{http_code}\\n' ${way%=*} \"${way#*=}\" $OWN || :; done")
                            .egress(Egress.open())
                            .env("SERVER", server.url())
                            .env("OWN", own.anthropicUrl().toString());
            Result apart = run(job);
            assertThat(apart.text().lines()).containsExactly("hello", "403", "000");
            assertThat(apart.notes()).singleElement().asString().endsWith("--host-network");
            assertThat(run(job.sandboxProvider(BubblewrapSandboxProvider.builder()
                                    .hostNetwork(true)
                                    .build()))
                            .text())
                    .startsWith("hello")
                    .doesNotContain("403", "000");
        }
    }
}
