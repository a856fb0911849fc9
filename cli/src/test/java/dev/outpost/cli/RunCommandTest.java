package dev.outpost.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.FileTrees;
import dev.outpost.support.Cli;
import dev.outpost.support.Scratch;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class RunCommandTest {
    private static final String COMMIT = "echo four >> README.md && git commit -qam 'Add four'";

    private Scratch scratch;
    private Cli cli;

    @BeforeEach
    void machine(@TempDir Path directory) {
        scratch = new Scratch(directory);
        cli = new Cli(scratch);
    }

    private static String[] local(String script, String... more) {
        return Stream.concat(Stream.of("run", "--sandbox", "local", "--command", script), Stream.of(more))
                .toArray(String[]::new);
    }

    @Test
    void aRunFromASubdirectoryFollowsTheRepositorysSettingsAndPrintsOneDocument() {
        scratch.sh("mkdir src; printf 'branch-mode = \"integrate\"\\nsetup = \"echo ready\"' > outpost.toml");

        Cli.Outcome outcome = cli.in(scratch.repository().resolve("src")).run(local(COMMIT + "; echo done", "--json"));

        JsonNode run = outcome.expect(0).json();
        assertThat(run.path("status").asString()).isEqualTo("succeeded");
        assertThat(run.path("integratedInto").asString()).isEqualTo("main");
        assertThat(run.at("/commits/0/oid").asString()).isEqualTo(scratch.sh("git rev-parse main"));
        assertThat(run.at("/diff/insertions").asInt()).isEqualTo(1);
        assertThat(run.path("text").asString().strip()).isEqualTo("done");
        assertThat(run.propertyNames()).doesNotContain("error", "recovery");
        assertThat(outcome.err()).contains("outpost.toml runs this on your machine: echo ready", "  ready");
    }

    @Test
    void aBriefAndItsValuesArriveAsTheyWereTyped() {
        String value = "${user.home} $(id) a=b {{V}} café";

        cli.run(local("cat > brief", "--value", "V=" + value, "@README.md")).expect(0);
        assertThat(scratch.sh("cat brief")).isEqualTo("@README.md");

        cli.stdin("<{{V}}>")
                .run(local("cat > brief", "--value", "V=" + value, "--brief-file", "-"))
                .expect(0);
        assertThat(scratch.sh("cat brief")).isEqualTo("<" + value + ">");
    }

    @Test
    void variablesAddUpOverFilesAndFlags() {
        FileTrees.write(scratch.home().resolve(".config/outpost/config.toml"), "env-file = 'mine.env'");
        FileTrees.write(scratch.home().resolve(".config/outpost/mine.env"), "A=file\nB=file");

        cli.run(local("echo $A $B > seen", "--env", "B=flag=1")).expect(0);

        assertThat(scratch.sh("cat seen")).isEqualTo("file flag=1");
    }

    @Test
    void aFailedRunSaysWhereItsWorkIsWithoutControlSequences() {
        Cli.Outcome outcome = cli.run(local(
                        "t=$(printf 'r\\033]0;x\\007ed\\033[31m'); echo $t; echo $t >&2; git commit -q --allow-empty -m $t; exit 7",
                        "--branch-mode",
                        "integrate"))
                .expect(1);

        assertThat(outcome.out()).contains("failed", "1 commit, not merged.", " red\n", "refs/outpost/runs/");
        assertThat(outcome.out() + outcome.err()).doesNotContain("\033", "\007");
    }

    @Test
    void aDetachedCheckoutHasNoBranchInItsResult() {
        scratch.sh("git checkout -q --detach");

        assertThat(cli.run(local(COMMIT, "--json")).expect(0).json().propertyNames())
                .doesNotContain("branch");
    }

    @Test
    void aFloodOfOutputLeavesAShortLog() {
        Cli.Outcome outcome = cli.jvm("-Xmx64m").run(local("seq 500000")).expect(0);

        assertThat(outcome.err()).contains("lines not shown").hasSizeLessThan(200_000);
    }

    @ParameterizedTest
    @CsvSource({"INT, 130", "TERM, 143"})
    void aSignalCancelsTheRunAndTheWorkIsSaved(String signal, int status) {
        try (Cli.Started run = cli.start(
                local(COMMIT + "; echo draft > notes; echo waiting; sleep 600", "--branch", "try", "--json"))) {
            run.awaitErr("  waiting");
            run.signal(signal);

            JsonNode result = run.await().expect(status).json();
            assertThat(result.path("status").asString()).isEqualTo("cancelled");
            assertThat(scratch.sh("git show " + result.at("/recovery/ref").asString() + ":notes"))
                    .isEqualTo("draft");
        }
    }

    @Test
    void aRunPastItsLimitExits124() {
        JsonNode run = cli.run(local("sleep 600", "--timeout", "1s", "--json"))
                .expect(124)
                .json();

        assertThat(run.at("/error/code").asString()).isEqualTo("timed_out");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rnu                                      | 2 | Did you mean run? For a list
            status                                   | 2 | not a command. For a list
            cache                                    | 2 | outpost cache list, or outpost cache clear
            run --comand=hunter2                     | 2 | Did you mean --command?
            run --no-autocommit                      | 2 | Did you mean --no-auto-commit?
            attach                                   | 2 | prints no JSON
            run                                      | 2 | no brief
            run fix it                               | 2 | in quotes
            run --bogus=hunter2 x                    | 2 | '--bogus=...'. See
            run x --cpus many                        | 2 | --cpus
            run x --timeout 30                       | 2 | 30m
            run x --from main                        | 2 | --branch NAME
            run x --env NOT_SET                      | 2 | NOT_SET
            run x --repo nowhere                     | 2 | nowhere
            run x --agent cloude                     | 2 | claude, codex
            run x --agent codex --command true       | 2 | --command
            run x --acp other --model m              | 2 | --acp
            run x --sandbox dokcer                   | 2 | docker, firecracker, kubernetes, local
            run x --sandbox local --image x          | 2 | image
            run x --depth 5                          | 2 | --isolated
            run x --isolated --depth -1              | 2 | --depth
            show                                     | 2 | RUN
            logs nothing -f                          | 2 | outpost runs
            diff nothing                             | 2 | outpost runs
            recover nothing                          | 2 | outpost runs
            export nothing -o -                      | 2 | work.bundle
            prune --older-than 14                    | 2 | not a time
            run x --repairs 1                        | 2 | --schema
            run x --sandbox podman                   | 3 | claude setup-token
            """)
    void badInputGetsOneLineAndOneDocument(String line, int status, String named) {
        Cli.Outcome outcome = cli.run((line + " --json").split(" ")).expect(status);

        assertThat(outcome.err()).hasLineCount(1).contains(named).doesNotContain("hunter2");
        assertThat(outcome.json().path("status").asString()).isEqualTo("failed");
        assertThat(outcome.json().path("error").propertyNames()).containsExactly("code", "message", "remedy");
    }
}
