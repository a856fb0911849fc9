package dev.outpost.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.image.Recipe;
import dev.outpost.io.FileTrees;
import dev.outpost.support.Cli;
import dev.outpost.support.Lab;
import dev.outpost.support.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class FirstStepsTest {
    private Scratch scratch;
    private Cli cli;

    @BeforeEach
    void machine(@TempDir Path directory) {
        scratch = new Scratch(directory);
        scratch.environment().put("TMPDIR", scratch.directory().toString());
        cli = new Cli(scratch);
    }

    private static List<String> checks(JsonNode report, String level) {
        return report.path("checks")
                .valueStream()
                .filter(check -> check.path("level").asString().equals(level))
                .map(check -> check.path("name").asString())
                .toList();
    }

    @Test
    void theDemoReallyFixesItsLinkOnAMachineWithNoGitIdentity() throws IOException {
        Files.delete(scratch.home().resolve(".gitconfig"));

        JsonNode run = cli.in(scratch.home())
                .run("demo", "--sandbox", "local", "--json")
                .expect(0)
                .json();

        assertThat(run.path("commits")).hasSize(1);
        assertThat(scratch.sh("git -C " + run.path("repository").asString() + " show main"))
                .contains(
                        "-To get started, read [the guide](docs/giude.md)",
                        "+To get started, read [the guide](docs/guide.md)");
    }

    @Test
    void initWritesSettingsThatLoadAndOverwritesNothing() {
        assertThat(cli.run("init", "--json").expect(0).json().path("written")).hasSize(2);
        cli.run("doctor", "--sandbox", "local", "--command", "true").expect(0);
        scratch.sh("echo '# mine' > outpost.toml; rm .outpost/Dockerfile");

        assertThat(cli.run("init").expect(0).out()).contains("Kept");

        assertThat(scratch.sh("cat outpost.toml")).isEqualTo("# mine");
        assertThat(scratch.repository().resolve(".outpost/Dockerfile")).hasContent(Recipe.dockerfile());
    }

    @Test
    void doctorReportsEveryFailureWithItsRemedy() {
        Cli.Outcome outcome = cli.in(scratch.home()).run("doctor", "--sandbox", "local", "--auth", "account", "--json");

        assertThat(checks(outcome.expect(3).json(), "failed")).contains("repository");
        assertThat(cli.in(scratch.repository())
                        .run("doctor", "--sandbox", "local", "--auth", "key")
                        .expect(3)
                        .out())
                .contains("ANTHROPIC_API_KEY", "1 check failed");
    }

    @Test
    void doctorWarnsOfHooksAndSigningAndNeverShowsTheCredential() {
        scratch.environment().put("CLAUDE_CODE_OAUTH_TOKEN", "fake-token-value");
        scratch.sh(
                "git config commit.gpgsign true; git config core.hooksPath h; mkdir h; : > h/pre-commit; chmod +x h/*");

        Cli.Outcome outcome = cli.run("doctor", "--sandbox", "local", "--json").expect(0);

        assertThat(checks(outcome.json(), "warning")).contains("hooks", "signing");
        assertThat(outcome.out()).contains("CLAUDE_CODE_OAUTH_TOKEN").doesNotContain("fake-token-value");
    }

    @Tag("engine")
    @ParameterizedTest
    @ValueSource(strings = {"docker", "podman"})
    void anEditedRecipeBecomesTheImageOfTheNextRun(String engine) {
        String base = Lab.image();
        String image = "localhost/outpost-test-" + UUID.randomUUID();
        FileTrees.write(
                scratch.repository().resolve("outpost.toml"),
                "sandbox = '" + engine + "'\n" + engine + ".image = '" + image + "'");
        FileTrees.write(scratch.repository().resolve(".outpost/Dockerfile"), """
                ARG BASE_IMAGE
                FROM ${BASE_IMAGE}
                ARG JDK_VERSION
                ENV ASKED_FOR=$JDK_VERSION
                """);

        cli.run("image", "build", "--base-image", base, "--jdk", "25").expect(0);
        try {
            JsonNode run = cli.run("run", "--command", "echo $ASKED_FOR", "--json")
                    .expect(0)
                    .json();
            assertThat(run.path("text").asString().strip()).isEqualTo("25");
        } finally {
            scratch.sh(engine + " rmi " + image);
        }
    }

    @Tag("engine")
    @Test
    void aFailedBuildGivesTheEnginesWords() {
        FileTrees.write(
                scratch.repository().resolve(".outpost/Dockerfile"), "FROM " + Lab.image() + "\nCOPY absent /\n");

        JsonNode failure = cli.run("image", "build", "--image", "outpost-test-never", "--json")
                .expect(3)
                .json();

        assertThat(failure.at("/error/message").asString()).contains("docker build exited", "absent");
    }

    @Test
    void theManualHasTheComparisonThatTheProvidersDeclare() {
        assertThat(Lab.root().resolve("docs/sandboxes.md"))
                .content()
                .contains(cli.run("providers").expect(0).out());
    }
}
