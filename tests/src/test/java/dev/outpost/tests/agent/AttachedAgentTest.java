package dev.outpost.tests.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.cli.Main;
import dev.outpost.support.Await;
import dev.outpost.support.Cli;
import dev.outpost.support.Lab;
import dev.outpost.support.Scratch;
import dev.outpost.testkit.model.ScriptedModel;
import dev.outpost.testkit.model.Step;
import dev.outpost.testkit.terminal.PseudoTerminal;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The real interfaces of Claude Code and Codex, in a fresh container, against the scripted model. */
@Timeout(180)
@Tag("engine")
class AttachedAgentTest {
    @TempDir
    Path directory;

    private static List<String> arguments(String command, String agent, ScriptedModel model, String... more) {
        URI url = agent.equals("claude") ? model.anthropicUrl() : model.openAiUrl();
        List<String> arguments = new ArrayList<>(List.of(
                command,
                "--agent",
                agent,
                "--image",
                Lab.agentImage(),
                "--base-url",
                url.toString(),
                "--branch-mode",
                "integrate"));
        arguments.addAll(List.of(more));
        return arguments;
    }

    private Scratch user() {
        Scratch user = new Scratch(directory);
        user.environment().put("ANTHROPIC_API_KEY", RealAgentTest.SECRET);
        user.environment().put("OPENAI_API_KEY", RealAgentTest.SECRET);
        return user;
    }

    private PseudoTerminal attach(Scratch user, List<String> arguments) throws IOException {
        return new PseudoTerminal(directory, user.repository(), user.environment(), Main.class, arguments);
    }

    /** Text and Enter that arrive together count as a paste. */
    static void submit(PseudoTerminal terminal, String text) throws Exception {
        terminal.type("\033[200~" + text + "\033[201~");
        terminal.awaitText(text);
        terminal.type("\r");
    }

    @ParameterizedTest
    @ValueSource(strings = {"claude", "codex"})
    void theInterfaceAsksNothingTakesItsFirstMessageAndItsCommitLands(String agent) throws Exception {
        Scratch user = user();
        // The model is on the host's loopback, which only a brokered agent reaches.
        // The requests for a title run beside the conversation, and take steps too.
        Step commit = RealAgentTest.COMMIT;
        try (ScriptedModel model = ScriptedModel.start(commit, commit, commit, commit, Step.say("Finished-1"));
                PseudoTerminal terminal =
                        attach(user, arguments("attach", agent, model, "--brief=--greet $(kindly)"))) {
            terminal.awaitText("Finished-1");
            assertThat(model.requests()).anyMatch(request -> request.body().contains("--greet $(kindly)"));
            assertThat(model.requests().get(0).key()).contains(RealAgentTest.SECRET);
            submit(terminal, "/exit");
            assertThat(terminal.awaitExit()).as(terminal.screen()).isZero();
        }
        assertThat(user.sh("git show main:greeting.txt")).isEqualTo("hello");
    }

    @ParameterizedTest
    @ValueSource(strings = {"claude", "codex"})
    void aResumedRunsConversationGoesOnAtThePrompt(String agent) throws Exception {
        Scratch user = user();
        try (ScriptedModel model =
                ScriptedModel.start(Lab.hostAddress(), Step.say("Finished-1"), Step.say("Finished-2"))) {
            String id = new Cli(user)
                    .run(arguments("run", agent, model, "--json", "Remember-this")
                            .toArray(String[]::new))
                    .expect(0)
                    .json()
                    .path("id")
                    .asString();
            try (PseudoTerminal terminal = attach(user, arguments("attach", agent, model, "--resume", id))) {
                terminal.awaitText("Finished-1");
                submit(terminal, "Typed-here");
                terminal.awaitText("Finished-2");
                assertThat(model.requests())
                        .anyMatch(request -> request.body().contains("Remember-this")
                                && request.body().contains("Typed-here"));
                submit(terminal, "/exit");
                assertThat(terminal.awaitExit()).as(terminal.screen()).isZero();
            }
        }
    }

    @Test
    void aConversationThatBeganAtTheTerminalOutlivesAKilledOutpost() throws Exception {
        Scratch user = user();
        Cli cli = new Cli(user);
        try (ScriptedModel model = ScriptedModel.start(Step.say("Finished-1"))) {
            try (PseudoTerminal terminal =
                    attach(user, arguments("attach", "claude", model, "--brief=Remember-this"))) {
                terminal.awaitText("Finished-1");
                String id = user.outpost().runs().get("last").id();
                Await.until(
                        "the conversation is on disk",
                        () -> !user.sh("docker exec -u $(id -u) outpost-" + id
                                        + " grep -rl Finished-1 /outpost/home/.claude/projects || :")
                                .isEmpty());
                terminal.process().destroyForcibly();
                Await.until(
                        "the run is abandoned",
                        () -> user.outpost().runs().get(id).needsRecovery());
            }
            cli.run("recover", "last").expect(0);

            cli.run("run", "--resume", "last", "Go-on").expect(0);

            assertThat(model.requests())
                    .anyMatch(request -> request.body().contains("Remember-this")
                            && request.body().contains("Go-on"));
        }
    }
}
