package dev.outpost.tests.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outpost.io.FileTrees;
import dev.outpost.job.Brief;
import dev.outpost.result.Result;
import dev.outpost.testkit.model.Step;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The real CLIs, with a brief that starts with a slash. */
@Timeout(240)
@Execution(ExecutionMode.CONCURRENT)
class SlashBriefTest extends AgentScenario {
    private static final String ANSWER = "Error: 500 came from a typo.";

    @BeforeEach
    void startModel() {
        script(Step.say(ANSWER));
    }

    private Result dispatch(RealCli cli, Brief brief) {
        return user.outpost().dispatch(cli.job(user, model, brief).build());
    }

    @ParameterizedTest
    @EnumSource
    void theBriefReachesTheModelWhoseAnswerMayStartLikeAnError(RealCli cli) {
        Result result = dispatch(cli, Brief.text("/login answers 500. Mend it."));

        assertThat(model.requests()).hasSize(1);
        assertThat(model.requests().get(0).body()).contains("/login answers 500. Mend it.");
        assertThat(result.text()).isEqualTo(ANSWER);
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource({"KIMI, .agents/skills/mend/SKILL.md, /skill:mend", "OPENCODE, .opencode/commands/mend.md, /mend"})
    void theOtherClisRunACommandOfTheRepositoryToo(RealCli cli, String file, String command) {
        aCommandOfTheRepositoryRunsOnRequest(cli, file, command);
    }

    @ParameterizedTest
    @CsvSource({"CLAUDE, .claude/commands/mend.md, /mend", "COPILOT, .github/skills/mend/SKILL.md, /mend"})
    void aCommandOfTheRepositoryRunsOnRequest(RealCli cli, String file, String command) {
        FileTrees.write(user.repository().resolve(file), """
                ---
                name: mend
                description: Mends a route
                ---
                Follow the house rules.
                """);
        user.sh("git add . && git commit -qm Command");

        dispatch(cli, Brief.text(command + " route-12").asSlashCommand());

        assertThat(model.requests().get(0).body()).contains("Follow the house rules.", "route-12");
    }

    @ParameterizedTest
    @CsvSource({
        "CLAUDE, /mend, has no command /mend",
        "CLAUDE, /context, ended without calling the model",
        "CODEX, /mend, cannot give the codex agent a slash command"
    })
    void aCommandThatDoesNoWorkFailsTheRun(RealCli cli, String command, String reason) {
        assertThatThrownBy(() -> dispatch(cli, Brief.text(command).asSlashCommand()))
                .hasMessageContaining(reason);
    }
}
