package dev.outpost.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.support.Cli;
import dev.outpost.support.Scratch;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** In a speculation or a batch, doing nothing is a verdict of its own. Each brief here is a shell script. */
class NoChangesTest {
    private Scratch scratch;

    @BeforeEach
    void writeBriefs(@TempDir Path directory) {
        scratch = new Scratch(directory);
        scratch.sh("""
                cd ..
                echo 'echo Which bug?' > asks
                echo 'echo work > forgotten' > forgets
                echo 'git commit -q --allow-empty -m Nothing' > pretends
                echo 'echo fix > fix; git add fix; git commit -qm Fix; echo {}' > fixes
                echo 'echo bad > bad; git add bad; git commit -qm Bad; echo {}' > breaks
                echo 'echo {}' > answers
                echo 'echo work > forgotten; echo {}' > answers-and-forgets
                echo '{"type": "object"}' > schema
                """);
    }

    private Cli.Outcome run(String words, String... more) {
        return new Cli(scratch)
                .run(Stream.concat(
                                Stream.of((words + " --sandbox=local --parallel=1 --command=sh").split(" ")),
                                Stream.of(more))
                        .toArray(String[]::new));
    }

    private Cli.Outcome speculate(String briefs, String... flags) {
        return run(
                "speculate" + (" " + briefs).replace(" ", " --brief-file=../"),
                Stream.concat(Stream.of("--verify=test ! -e bad"), Stream.of(flags))
                        .toArray(String[]::new));
    }

    private Cli.Outcome batch(String briefs, String... flags) {
        return run("batch" + (" " + briefs).replace(" ", " ../"), flags);
    }

    private static List<String> verdicts(Cli.Outcome outcome) {
        JsonNode json = outcome.json();
        return (json.isArray() ? json : json.path("candidates")).findValuesAsString("verdict");
    }

    @Test
    void aCandidateThatCommitsNoChangeNeitherWinsNorCancelsTheRealFix() {
        Cli.Outcome outcome = speculate("asks forgets pretends fixes breaks", "--integrate", "--json");

        assertThat(verdicts(outcome.expect(0)))
                .containsExactly("no_changes", "no_changes", "no_changes", "passed", "not_started");
        assertThat(scratch.sh("git log -1 --format=%s; ls")).isEqualTo("Fix\nREADME.md\nfix");
    }

    @Test
    void theStartingCommitsBetterScoreDoesNotBeatWork() {
        JsonNode result = speculate("asks fixes", "--score=echo -$(ls | wc -l)", "--json")
                .expect(0)
                .json();

        assertThat(result.at("/winner/label").asString()).endsWith("fixes");
        assertThat(result.at("/candidates/0").has("score")).isFalse();
    }

    @Test
    void withoutWorkThereIsNoWinnerAndTheQuestionIsShownAgainOnResuming() {
        for (int call = 0; call < 2; call++) {
            Cli.Outcome outcome =
                    speculate("asks breaks", "--name=n", "--integrate").expect(1);

            assertThat(outcome.out()).containsSubsequence("no changes", "failed (check failed)", "Which bug?");
            assertThat(outcome.err()).contains("No candidate passed the check with a change.");
        }
        assertThat(scratch.outpost().runs().list()).hasSize(2);
    }

    @Tag("full")
    @Test
    void aTypedAnswerAloneWinsOnlyWhereNoCandidateChangedAFile() {
        assertThat(verdicts(speculate("answers fixes", "--schema=../schema", "--json")
                        .expect(0)))
                .containsExactly("no_changes", "passed");
        assertThat(verdicts(speculate("answers breaks", "--schema=../schema", "--json")
                        .expect(1)))
                .containsExactly("no_changes", "failed");
        assertThat(verdicts(speculate("answers", "--schema=../schema", "--copies=2", "--json")
                        .expect(0)))
                .containsExactly("passed", "passed");
    }

    @Test
    void aBriefWhoseAgentForgotToCommitFailsTheBatchAndThePrintedCommandLandsItsFiles() {
        Cli.Outcome outcome = batch("asks forgets fixes", "--name=n").expect(1);

        assertThat(outcome.out())
                .containsSubsequence(
                        "passed", "no changes", "no changes (not committed)", "Which bug?", "outpost diff");
        assertThat(outcome.err()).contains("2 of 3 briefs did not succeed: 2 committed no change.");

        String land = outcome.err().replaceFirst("(?s).*outpost (land --auto-commit [\\w-]+).*", "$1");
        new Cli(scratch).run(land.split(" ")).expect(0);

        assertThat(scratch.sh("git show HEAD:forgotten")).isEqualTo("work");
        assertThat(verdicts(batch("asks forgets fixes", "--name=n", "--json").expect(1)))
                .containsExactly("no_changes", "passed", "passed");
    }

    @Test
    void forgottenFilesLandOnlyIfTheyPassTheCheck() {
        String error =
                batch("forgets", "--verify=test ! -e forgotten").expect(1).err();

        String land = error.replaceFirst("(?s).*outpost (land --auto-commit [\\w-]+).*", "$1");

        assertThat(new Cli(scratch).run(land.split(" ")).expect(1).err()).contains("test ! -e forgotten");
        assertThat(scratch.repository().resolve("forgotten")).doesNotExist();
    }

    @Test
    void aTypedAnswerIsABriefsWorkUnlessFilesWereLeftBehind() {
        assertThat(batch("answers fixes", "--schema=../schema").expect(0).out()).contains("../answers answered: {}");
        assertThat(verdicts(batch("answers-and-forgets", "--schema=../schema", "--json")
                        .expect(1)))
                .containsExactly("no_changes");
    }

    @Test
    void uncommittedFilesThatReachTheCheckoutAreWorkButOnlyOfTheBriefThatWroteThem() {
        assertThat(verdicts(
                        batch("forgets asks", "--branch-mode=current", "--json").expect(1)))
                .containsExactly("passed", "no_changes");
        assertThat(scratch.sh("cat forgotten")).isEqualTo("work");
    }
}
