package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.support.Cli;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** A message names what really went wrong. */
class FailureCausesTest extends Scenario {
    private static final String GREEDY = "dd if=/dev/zero of=/dev/null bs=400M count=1";

    @Tag("engine")
    @ParameterizedTest
    @ValueSource(strings = {"--command", "--setup", "--verify"})
    void aCommandThatTheKernelKillsForMemorySaysSo(String step) {
        JsonNode error = outpost(
                        Engine.DOCKER,
                        "--json",
                        "--memory=128m",
                        step + "=" + GREEDY,
                        step.equals("--command") ? "--retries=0" : "--command=" + COMMIT)
                .expect(1)
                .json()
                .path("error");

        assertThat(error.path("code").asString()).isEqualTo("out_of_memory");
        assertThat(error.toString()).contains("ran out of memory at its limit of 128 MB", "--memory");
    }

    @Tag("engine")
    @Test
    void aCommandThatIsKilledForAnotherReasonDoesNot() {
        assertThat(outpost(Engine.DOCKER, "--memory=128m", "--command=kill -9 $$")
                        .expect(1)
                        .err())
                .contains("SIGKILL")
                .doesNotContain("memory");
    }

    @Test
    void aToolThatOnlyALoginShellFindsIsPointedOut() {
        user.sh(
                "mkdir ~/sdk; echo true > ~/sdk/built-tool; chmod +x ~/sdk/built-tool; echo 'PATH=$PATH:~/sdk' > ~/.profile");

        assertThat(local(COMMIT, "--verify=built-tool test").expect(1).err())
                .contains(
                        "built-tool is in " + user.home() + "/sdk, which only a login shell has on its PATH",
                        "bash -lc");
        assertThat(local("other-tool").expect(1).err()).contains("status 127").doesNotContain("login");
    }

    private Cli.Outcome speculate(String... flags) {
        return new Cli(user)
                .run(Stream.concat(
                                Stream.of("speculate", "--sandbox=local", "--copies=2", "--verify=true"),
                                Stream.of(flags))
                        .toArray(String[]::new));
    }

    @Test
    void aScoreThatCannotRunIsNotBlamedOnTheCheck() {
        assertThat(speculate("--command=" + COMMIT, "--score=wcc -l").expect(1).err())
                .contains("No candidate could be scored. The score `wcc -l` exited with status 127")
                .doesNotContain("passed the check");
    }

    @Test
    void neitherIsASetupThatFailsForAll() {
        assertThat(speculate("--command=" + COMMIT, "--setup=false").expect(1).err())
                .contains("none at its check. The first: The setup step `false`");
    }
}
