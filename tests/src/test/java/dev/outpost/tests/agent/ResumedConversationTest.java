package dev.outpost.tests.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.cli.Main;
import dev.outpost.job.Brief;
import dev.outpost.job.Job;
import dev.outpost.result.Result;
import dev.outpost.run.Delivery;
import dev.outpost.support.Cli;
import dev.outpost.support.Lab;
import dev.outpost.testkit.model.Gate;
import dev.outpost.testkit.model.ScriptedModel;
import dev.outpost.testkit.model.Step;
import dev.outpost.testkit.terminal.PseudoTerminal;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the real Claude Code and Codex remember after a crash, or after a turn at the terminal. */
@Timeout(240)
@Tag("engine")
@Execution(ExecutionMode.CONCURRENT)
class ResumedConversationTest extends AgentScenario {
    private static final String TOKEN = "npm_4f8Zk29xQp71LmB3";

    @BeforeEach
    void setKeys() {
        user.environment().putAll(Map.of("ANTHROPIC_API_KEY", "fake-key-1234", "OPENAI_API_KEY", "fake-key-1234"));
    }

    private List<String> command(String name, String agent, String... more) {
        URI url = agent.equals("claude") ? model.anthropicUrl() : model.openAiUrl();
        List<String> words = new ArrayList<>(
                List.of(name, "--agent", agent, "--image", Lab.agentImage(), "--base-url", url.toString()));
        words.addAll(List.of(more));
        return words;
    }

    private String lastRequest() {
        return model.requests().get(model.requests().size() - 1).body();
    }

    private String newestRun() {
        return user.outpost().runs().list().get(0).id();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDeliveredMessageOutlivesTheOwnerAndTheTranscriptHoldsNoSecret(boolean envFileIsGone) throws Exception {
        Gate gate = Gate.closed();
        script(Step.run("echo seen-$NPM_TOKEN"), Step.say("Spaces.").heldBy(gate), Step.say("Tabs it is."));
        user.sh("echo NPM_TOKEN=" + TOKEN + " > ../vars.env");
        Cli cli = new Cli(user);
        try (Cli.Started owner = cli.start(
                command("run", "claude", "Format-it.", "--env-file=../vars.env").toArray(String[]::new))) {
            gate.awaitRequest(Duration.ofMinutes(2));
            assertThat(user.outpost().runs().steer(newestRun(), "Use-tabs.")).isEqualTo(Delivery.LIVE);
            owner.signal("KILL");
            owner.await();
        }
        user.sh(envFileIsGone ? "rm ../vars.env" : "true");

        user.outpost().runs().recover(newestRun());
        gate.open();

        assertThat(user.sh("grep -rl " + TOKEN + " ../state || true")).isEmpty();
        if (envFileIsGone) {
            assertThat(cli.run("run", "--resume", newestRun()).expect(2).err()).contains("--env NPM_TOKEN");
            user.environment().put("NPM_TOKEN", TOKEN);
        }
        cli.run("run", "--resume", newestRun()).expect(0);
        assertThat(lastRequest()).contains("Format-it.", "Use-tabs.");
        assertThat(lastRequest().contains("seen-***")).isEqualTo(!envFileIsGone);
    }

    @ParameterizedTest
    @ValueSource(strings = {"claude", "codex"})
    void aConversationBegunAtTheTerminalGoesOnAndLaterRunsCountOnlyTheirOwnTokens(String agent) throws Exception {
        script(Step.say("Finished-1"));
        try (PseudoTerminal terminal = new PseudoTerminal(
                user.directory(),
                user.repository(),
                user.environment(),
                Main.class,
                command("attach", agent, "--brief=Remember-this"))) {
            terminal.awaitText("Finished-1");
            AttachedAgentTest.submit(terminal, "/exit");
            assertThat(terminal.awaitExit()).as(terminal.screen()).isZero();
        }

        for (String brief : List.of("Second-turn", "Third-turn")) {
            Result run = user.outpost()
                    .dispatch(Job.builder()
                            .resume(newestRun())
                            .brief(Brief.text(brief))
                            .build());

            assertThat(lastRequest()).contains("Remember-this", brief);
            assertThat(run.usage().total()).as(brief).isEqualTo(ScriptedModel.USAGE_PER_RESPONSE.total());
        }
    }
}
