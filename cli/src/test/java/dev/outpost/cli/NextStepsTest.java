package dev.outpost.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.support.Cli;
import dev.outpost.support.Scratch;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Types what the command line's messages and help say to type. */
class NextStepsTest {
    private static final String WORK = "echo four >> README.md; git commit -qam 'Add four'; echo draft > notes";

    private Scratch scratch;
    private Cli cli;

    @BeforeEach
    void machine(@TempDir Path directory) {
        scratch = new Scratch(directory);
        cli = new Cli(scratch);
    }

    private Cli.Outcome local(String command, String script, String... more) {
        return cli.run(Stream.concat(
                        Stream.of(command, "--sandbox=local", "--branch-mode=integrate", "--command", script),
                        Stream.of(more))
                .toArray(String[]::new));
    }

    private static String after(String label, String text) {
        Matcher line = Pattern.compile(Pattern.quote(label) + " +(.*)").matcher(text);
        assertThat(line.find()).as("%s in %s", label, text).isTrue();
        return line.group(1);
    }

    private String follow(String label, String text) {
        return cli.run(after(label, text).replaceFirst("^outpost ", "").split(" "))
                .expect(0)
                .out();
    }

    @Test
    void aFailedRunSaysHowToLandItsCommitsAndThatLandingHowToLandTheRest() {
        String landed = follow(
                "Merge the commits:", local("run", WORK + "; exit 7").expect(1).out());
        assertThat(scratch.sh("tail -1 README.md; ls")).isEqualTo("four\nREADME.md");

        assertThat(follow("uncommitted files:", landed)).doesNotContain("outpost land");
        assertThat(scratch.sh("git show main:notes")).isEqualTo("draft");
    }

    @Test
    void aConflictDoesNotOfferALandingThatWouldMeetItAgain() {
        String rival = "cd " + scratch.repository() + "; echo mine >> README.md; git commit -qam Mine";

        Cli.Outcome outcome = local("run", WORK + "; " + rival).expect(4);

        assertThat(outcome.out() + outcome.err()).contains("git merge").doesNotContain("outpost land");
    }

    @Test
    void theKeptWorkOfAMergedRunIsOnlyWhatDidNotLand() {
        String command =
                after("See the kept work:", local("run", WORK).expect(0).out());

        assertThat(scratch.sh(command + " --name-only")).isEqualTo("notes");
    }

    @Test
    void aFailedBatchNamesTheRunThatFailed() {
        scratch.sh("echo true > ../good; echo 'echo oops >&2; exit 7' > ../bad");

        String error = local("batch", "sh", "../good", "../bad").expect(1).err();

        assertThat(follow("See why:", error)).contains("status 7:\noops\nSee what it did");
    }

    @ParameterizedTest
    @CsvSource({"true, 0, succeeded", "false, 1, failed"})
    void aSpeculationsDocumentHasAStatus(String check, int exit, String status) {
        assertThat(local("speculate", WORK, "--verify", check, "--json")
                        .expect(exit)
                        .json()
                        .path("status")
                        .asString())
                .isEqualTo(status);
    }

    @ParameterizedTest
    @CsvSource({
        "attach, --retries=1, you mend the work yourself",
        "attach, --idle-timeout=1m, waits for you",
        "speculate --verify=true, --branch=b, a branch of its own"
    })
    void aFlagThatCannotApplyIsNotInTheHelpAndIsRefusedWithTheReason(String command, String flag, String reason) {
        assertThat(cli.run((command + " --help").split(" ")).expect(0).out())
                .contains("--command=")
                .doesNotContain(flag.replaceFirst("=.*", "="));
        assertThat(cli.run((command + " --sandbox=local --command=true " + flag).split(" "))
                        .expect(2)
                        .err())
                .contains(reason);
    }

    @Test
    void aShellDoesNotGoWithAnAcpAgent() {
        assertThat(cli.run("attach", "--shell", "--acp=x").expect(2).err()).contains("--acp does not go with --shell");
    }

    @Test
    void aFlagTurnsOffTheIsolationThatASettingTurnsOn() {
        scratch.sh("echo 'docker.isolated = true' > outpost.toml");

        assertThat(cli.run("run", "--command=true", "--no-isolated", "--depth=1")
                        .expect(2)
                        .err())
                .contains("reads the whole history in place");
    }

    @Test
    void everySettingThatInitShowsMayBeUsedThere() {
        cli.run("init").expect(0);
        scratch.sh("sed -i -E 's/^# ([a-z-]+ = )/\\1/' outpost.toml");

        assertThat(scratch.sh("cat outpost.toml")).contains("\nverify = ", "\nisolated = ");
        assertThat(cli.run("run", "--print-job", "--command=true").expect(0).out())
                .contains("compose.yaml");
    }
}
