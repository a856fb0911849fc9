package dev.outpost.tests.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.outpost.agent.claude.ClaudeCode;
import dev.outpost.agent.codex.Codex;
import dev.outpost.agent.driver.AgentSettings;
import dev.outpost.event.Event;
import dev.outpost.job.Answer;
import dev.outpost.job.BranchMode;
import dev.outpost.job.Brief;
import dev.outpost.job.Job;
import dev.outpost.provider.RepositoryMode;
import dev.outpost.provider.docker.DockerSandboxProvider;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.Run;
import dev.outpost.run.Sandbox;
import dev.outpost.support.Await;
import dev.outpost.support.Cli;
import dev.outpost.support.Lab;
import dev.outpost.testkit.model.Gate;
import dev.outpost.testkit.model.Step;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Steering and resuming the real Claude Code and Codex. */
@Timeout(180)
@Execution(ExecutionMode.CONCURRENT)
class ConversationTest extends AgentScenario {
    private static final String MESSAGE = "Use \"tabs\", $(please) é";
    private static final String IN_A_REQUEST = "Use \\\"tabs\\\", $(please) é";

    record Verdict(boolean good) {}

    @BeforeEach
    void setKeys() {
        user.environment().putAll(Map.of("ANTHROPIC_API_KEY", "fake-key-1234", "OPENAI_API_KEY", "fake-key-1234"));
    }

    private URI url(String agent) {
        return agent.equals("claude") ? model.anthropicUrl() : model.openAiUrl();
    }

    private Job.Builder job(String agent, RepositoryMode mode, String brief) {
        AgentSettings settings = AgentSettings.defaults().withBaseUrl(url(agent));
        return Job.builder()
                .agent(
                        agent.equals("claude")
                                ? ClaudeCode.create().withSettings(settings)
                                : Codex.create().withSettings(settings))
                .brief(Brief.text(brief))
                .repository(user.repository())
                .branchMode(BranchMode.integrate())
                .sandboxProvider(DockerSandboxProvider.builder()
                        .image(Lab.agentImage())
                        .repositoryMode(mode)
                        .build());
    }

    private void steerFromAnotherProcess(Run run) {
        assertThat(new Cli(user)
                        .run("steer", run.id(), MESSAGE, "--json")
                        .expect(0)
                        .json()
                        .path("delivery")
                        .asString())
                .isEqualTo("live");
    }

    private void assertSteered(Result result) {
        assertThat(model.requests())
                .map(request -> request.body().contains(IN_A_REQUEST))
                .containsExactly(false, true);
        assertThat(result.text()).isEqualTo("Tabs it is.");
        // Codex gives up a model call that is under way, and never learns its tokens.
        boolean dropped = !model.requests().get(1).body().matches("(?s).*(Spaces\\.|/tmp/go).*");
        assertThat(result.usage().output()).isEqualTo(dropped ? 20 : 40);
        assertThat(result.notes()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"claude,MOUNTED", "codex,ISOLATED"})
    void aSteerDuringAToolCallReachesTheNextRequest(String agent, RepositoryMode mode) {
        // Codex asks the model at once, and leaves the command running. An answer before its end would need another
        // turn.
        Gate toolEnded = Gate.closed();
        script(
                Step.run("until [ -e /tmp/go ]; do sleep 0.05; done"),
                Step.say("Tabs it is.").heldBy(toolEnded));
        AtomicBoolean inTool = new AtomicBoolean();
        Run run = user.outpost()
                .start(job(agent, mode, "Work.")
                        .listener(event -> {
                            if (event instanceof Event.ToolStarted) {
                                inTool.set(true);
                            } else if (event instanceof Event.ToolFinished) {
                                toolEnded.open();
                            }
                        })
                        .build());
        Await.until("the tool runs", inTool::get);

        steerFromAnotherProcess(run);
        user.sh("docker exec outpost-" + run.id() + " touch /tmp/go");

        assertSteered(run.await());
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource({"claude,ISOLATED", "codex,MOUNTED"})
    void steeringDuringAToolCallWorksOnTheOtherPlacement(String agent, RepositoryMode mode) {
        aSteerDuringAToolCallReachesTheNextRequest(agent, mode);
    }

    @ParameterizedTest
    @CsvSource({"claude,ISOLATED", "codex,MOUNTED"})
    void aSteerDuringTheLastModelCallReachesTheNextRequest(String agent, RepositoryMode mode) throws Exception {
        Gate gate = Gate.closed();
        script(Step.say("Spaces.").heldBy(gate), Step.say("Tabs it is."));
        Run run = user.outpost().start(job(agent, mode, "Work.").build());
        gate.awaitRequest(Duration.ofMinutes(2));

        steerFromAnotherProcess(run);
        gate.open();

        assertSteered(run.await());
        assertThatThrownBy(() -> run.steer("Late")).hasMessageContaining("not delivered");
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource({"claude,MOUNTED", "codex,ISOLATED"})
    void steeringDuringTheLastModelCallWorksOnTheOtherPlacement(String agent, RepositoryMode mode) throws Exception {
        aSteerDuringTheLastModelCallReachesTheNextRequest(agent, mode);
    }

    @ParameterizedTest
    @ValueSource(strings = {"claude", "codex"})
    void aMessageThatTheAgentNeverActedOnIsReported(String agent) throws Exception {
        Gate gate = Gate.closed();
        script(Step.say("Spaces.").heldBy(gate));
        Run run =
                user.outpost().start(job(agent, RepositoryMode.MOUNTED, "Work.").build());
        gate.awaitRequest(Duration.ofMinutes(2));

        run.steer(MESSAGE);
        run.cancel();

        assertThat(catchThrowableOfType(OutpostException.class, run::await)
                        .result()
                        .orElseThrow()
                        .notes())
                .anyMatch(note -> note.contains(MESSAGE));
    }

    @ParameterizedTest
    @ValueSource(strings = {"claude", "codex"})
    void aConversationBegunInAMountedContainerContinuesInAnIsolatedOne(String agent) {
        script(
                Step.run("echo half > half.txt"),
                Step.say("The word is quince."),
                Step.run("git add half.txt && git commit -qm Finish"),
                Step.say("Finished."));
        Result first = user.outpost()
                .dispatch(job(agent, RepositoryMode.MOUNTED, "Remember a word.").build());

        JsonNode second = new Cli(user)
                .in(user.home())
                .run(
                        "run",
                        "Go on.",
                        "--resume",
                        first.id(),
                        "--isolated",
                        "--image",
                        Lab.agentImage(),
                        "--base-url",
                        url(agent).toString(),
                        "--json")
                .expect(0)
                .json();

        assertThat(model.requests().get(2).body()).contains("Remember a word.", "The word is quince.", "Go on.");
        assertThat(user.sh("git log -1 --format=%s; cat half.txt")).isEqualTo("Finish\nhalf");
        assertThat(List.of(first.usage().output(), second.at("/usage/output").asLong()))
                .containsExactly(40L, 40L);
        assertThat(second.at("/usage/input").asLong()).isEqualTo(first.usage().input());
        assertThat(second.at("/usage/costUsd").asDouble(0))
                .isCloseTo(first.usage().costUsd().orElse(0), org.assertj.core.data.Offset.offset(1e-9));
    }

    @Test
    void twoAgentsShareASandboxAndEachKeepsItsOwnConversation() {
        script(Step.say("Implemented."), Step.say("It is good."), Step.say("{\"good\": true}"), Step.say("Polished."));
        Answer<Verdict> verdict = Answer.of(Verdict.class);
        Job implement = job("claude", RepositoryMode.MOUNTED, "Implement.").build();

        try (Sandbox sandbox = user.outpost().open(implement.options())) {
            sandbox.dispatch(implement.task());
            Result review = sandbox.dispatch(job("codex", RepositoryMode.MOUNTED, "Review.")
                    .answer(verdict)
                    .build()
                    .task());
            Result last = sandbox.dispatch(
                    implement.task().toBuilder().brief(Brief.text("Polish.")).build());

            assertThat(verdict.from(review).good()).isTrue();
            assertThat(last.usage().output()).isEqualTo(80);
        }
        assertThat(model.requests().get(2).body())
                .contains("It is good.", "does not fit")
                .doesNotContain("Implemented.");
        assertThat(model.requests().get(3).body())
                .contains("Implemented.", "Polish.")
                .doesNotContain("It is good.");
    }
}
