package dev.outpost.tests.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.job.Brief;
import dev.outpost.job.Egress;
import dev.outpost.testkit.model.Step;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The four agents that speak ACP keep their keys outside too. */
class BrokeredAgentsTest extends AgentScenario {
    @ParameterizedTest
    @EnumSource(names = {"COPILOT", "GEMINI", "KIMI", "OPENCODE"})
    void theModelGetsTheKeyAndNoProcessInTheSandboxHasIt(RealCli cli) {
        String count = "grep -las '%s' /proc/[0-9]*/environ | wc -l >> seen; ";
        script(
                Step.run(count.formatted(RealAgentTest.SECRET.replace("secret", "s[e]cret"))
                        + count.formatted("outpost-[p]laceholder") + "git add seen; git commit -qm Look"),
                Step.say("Done"));

        user.outpost()
                .dispatch(cli.job(user, model, Brief.text("Look."))
                        .egress(Egress.modelOnly())
                        .build());

        assertThat(user.sh("cat seen")).matches("0\n[1-9][0-9]*");
        assertThat(model.requests())
                .isNotEmpty()
                .allSatisfy(request -> assertThat(request.key()).contains(RealAgentTest.SECRET));
    }
}
