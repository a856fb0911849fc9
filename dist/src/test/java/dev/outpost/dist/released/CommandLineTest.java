package dev.outpost.dist.released;

import static dev.outpost.dist.released.User.assertEvent;
import static dev.outpost.dist.released.User.assertFields;
import static dev.outpost.dist.released.User.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.support.Cli;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/**
 * The released manual's commands, settings and JSON, on the local provider. The tagged tests need no engine, but start
 * too many JVMs for every build.
 */
class CommandLineTest {
    private static final String RUN = "run --sandbox local ";
    private static final String COMMIT = "echo a >a; git add a; git commit -qm Add";

    private User user;

    @BeforeEach
    void makeARepository(@TempDir Path directory) {
        user = new User(directory);
    }

    @Test
    void aRunTakesItsFlagsAndPrintsItsFieldsAndEvents() {
        user.write("../upgrade.md", "Upgrade to {{VERSION}}");
        user.write("../schema.json", "{\"type\": \"object\"}");
        user.write("../vars", "# A comment\nexport SINGLE='a $b' # another\nDOUBLE=\"c\\td\"\n");
        user.write(
                "../agent.sh",
                "{ cat; echo \", $SINGLE, $DOUBLE, $SET, $(cat .env)\"; } >seen; echo '{\"done\": true}'");
        user.scratch.sh("echo .env >.git/info/exclude; echo copied >.env");

        JsonNode run = user.json(0, RUN + """
                --brief-file ../upgrade.md --value VERSION=3.2 --branch-mode integrate --command 'sh "$HOME/../agent.sh"'
                --setup 'echo Ready' --env SET=e --env-file ../vars --copy .env --auto-commit --verify 'test -f seen'
                --retries 1 --schema ../schema.json --repairs 0 --timeout 1h30m --idle-timeout 10m""");

        assertThat(user.scratch.sh("git show main:seen")).isEqualTo("Upgrade to 3.2, a $b, c\td, e, copied");
        assertFields(run, """
                id title repository provider agent startCommit branch commits/0/oid commits/0/subject diff/files
                diff/insertions diff/deletions text answer/done usage/input usage/cached usage/output notes""");
        assertThat(text(run, "status")).isEqualTo("succeeded");
        assertThat(text(run, "integratedInto")).isEqualTo("main");
        assertThat(text(run, "branch")).isEqualTo("outpost/job-" + text(run, "id"));
        assertThat(Instant.parse(text(run, "startedAt"))).isBefore(Instant.parse(text(run, "finishedAt")));

        JsonNode logs = user.json(0, "logs -f " + text(run, "id").substring(0, 4));
        assertFields(logs, "id status");
        assertEvent(logs, "run", "id");
        assertEvent(logs, "phase", "phase");
        assertEvent(logs, "text", "text");
        assertEvent(logs, "output", "text");
        assertEvent(logs, "notice", "text");
    }

    @Test
    void aFailedRunIsKeptUnderItsRefsAndCanBeResumed() {
        JsonNode failed =
                user.json(1, RUN + "--branch upgrade --from HEAD --command '" + COMMIT + "; echo b >b; exit 1'");
        String id = text(failed, "id");

        assertFields(failed, "error/message error/remedy");
        assertThat(text(failed, "status")).isEqualTo("failed");
        assertThat(text(failed, "error/code")).isEqualTo("agent_failed");
        assertThat(text(failed, "recovery/ref")).isEqualTo("refs/outpost/runs/" + id + "/work");
        assertThat(user.scratch.sh("git rev-parse refs/outpost/runs/" + id + "/start"))
                .isEqualTo(text(failed, "startCommit"));
        assertFields(user.json(0, "export " + id), "id files/0");
        assertThat(user.scratch.repository().resolve("outpost-" + id + ".bundle"))
                .exists();
        assertFields(user.json(0, "prune --dry-run --older-than 1ms"), "dryRun pruned kept/0");

        JsonNode resumed = user.json(0, RUN + "--resume " + id + " --command 'git add b; git commit -qm Finish'");

        assertThat(text(resumed, "resumes")).isEqualTo(id);
        assertThat(user.scratch.sh("git log --format=%s main..upgrade")).isEqualTo("Finish\nAdd");
    }

    @Test
    void theSettingsFilesTakeTheirKeysInTheirOrderOfStrength() {
        user.write("../home/.config/outpost/config.toml", """
                agent = "claude"
                model = "opus"
                base-url = "https://models.example.com"
                auth = "key"
                sandbox = "local"
                verify = "false"
                env = ["A=user"]
                env-file = ["vars"]
                copy = []
                file = []
                depth = 1
                include-uncommitted = false
                bootstrap = true
                egress = "open"
                allow = []
                broker-key = false

                [docker]
                memory = "8g"

                [repository."~/../repo"]
                env = ["C=section"]
                setup = ["echo section >setup"]

                [repository."~/../repo".docker]
                networks = ["shop-db"]
                """);
        user.write("../home/.config/outpost/vars", "B=file\n");
        user.write("outpost.toml", """
                agent = "codex"
                model = "m"
                setup = ["false"]
                verify = "test -f setup"
                retries = 1
                auto-commit = true
                timeout = "1ms"
                idle-timeout = "10m"
                cache = ["maven", "gradle", "npm", "pip", "cargo", "go"]
                branch-mode = "integrate"

                [docker]
                image = "i"
                cpus = 2
                memory = "4g"
                pids-limit = 99
                isolated = true
                """);

        JsonNode run = user.json(0, "run --command 'echo $A $B $C' --timeout 1h");

        assertThat(text(run, "text")).isEqualTo("user file section");
        assertThat(text(run, "integratedInto")).isEqualTo("main");
        assertThat(user.scratch.sh("git show main:setup")).isEqualTo("section");
    }

    @Test
    void aSpeculationAndABatchPrintTheirMembers() {
        user.write("../good.md", COMMIT.replace("echo a", "echo batch"));
        user.write("../bad.md", "exit 1");

        JsonNode speculation = user.json(
                0,
                "speculate --sandbox local Try --command false --command '" + COMMIT
                        + "' --verify 'test -f a' --score 'echo 7' --token-budget 99 --time-budget 5m --name race --integrate");
        JsonNode batch =
                user.json(1, "batch ../good.md ../bad.md --sandbox local --command sh --parallel 8 --name backlog");

        assertFields(speculation, "status winner usage candidates/1/id candidates/1/label candidates/1/usage");
        assertThat(speculation.at("/candidates/1/score").asInt()).isEqualTo(7);
        assertThat(speculation.path("candidates").findValuesAsString("verdict")).containsExactly("failed", "passed");
        assertThat(batch.findValuesAsString("verdict")).containsExactly("passed", "failed");
        assertThat(user.scratch.sh("git log --format=%s main; cat a")).isEqualTo("Add\nAdd\nfirst\nbatch");
    }

    @Test
    void theCommandsThatSetUpPrintTheirFields() {
        assertFields(
                user.json(0, "doctor --sandbox local --command true"),
                "status checks/0/name checks/0/level checks/0/message");
        assertFields(user.json(0, "init"), "written/1 kept");
        assertThat(user.scratch.sh("ls outpost.toml .outpost/Dockerfile")).hasLineCount(2);
        assertThat(user.json(0, "providers"))
                .allSatisfy(provider ->
                        assertFields(provider, "purpose placement isolation defaultBranchMode preparation features"))
                .extracting(provider -> text(provider, "name"))
                .contains("daytona", "docker", "firecracker", "kubernetes", "local", "podman", "vercel");
    }

    @Tag("engine")
    @Test
    void theVariablesMoveTheStateAndTheSettingsAndABriefComesFromStandardInput() {
        Path top = user.scratch.directory();
        user.scratch.environment().remove("OUTPOST_HOME");
        user.scratch
                .environment()
                .putAll(Map.of(
                        "XDG_STATE_HOME", top + "/xdg", "XDG_CONFIG_HOME", top + "/xdg", "TMPDIR", top.toString()));
        user.write("../xdg/outpost/config.toml", "sandbox = 'local'");

        JsonNode demo = user.json(0, "demo");
        Cli.Outcome run =
                new Cli(user.scratch).stdin("Hello").run("run", "--brief-file", "-", "--command", "cat", "--json");

        assertThat(Path.of(text(demo, "repository"))).hasParent(top);
        assertThat(top.resolve("xdg/outpost/runs/" + text(demo, "id"))).isDirectory();
        assertThat(text(run.expect(0).json(), "text")).isEqualTo("Hello");
    }

    @Tag("engine")
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            1   | setup_failed      | run --command true --setup false
            1   | check_failed      | run --command 'git commit --allow-empty -qm A' --verify false
            1   | incomplete        | run --command 'echo not yet' --passes 2 --until ALL-DONE
            1   | no_winner         | speculate Try --command false --copies 2 --verify true
            2   | invalid_input     | run --command true --timeout soon
            2   | unsupported       | run --command true --egress deny-all
            4   | history_rewritten | run --command 'git commit --amend -qm Other' --branch-mode integrate
            124 | timed_out         | run --command 'sleep 300' --timeout 2s
            124 | idle_timed_out    | run --command 'sleep 300' --idle-timeout 500ms
            """)
    void aFailureHasItsCodeAndExitStatus(int status, String code, String line) {
        assertThat(text(user.json(status, line + " --sandbox local"), "error/code"))
                .isEqualTo(code);
    }

    @Tag("engine")
    @ParameterizedTest
    @ValueSource(
            strings = {"sandbox = 'local'", "branch-mode = 'current'", "env = ['A']", "egress = 'open'", "unknown = 1"})
    void theRepositorysFileMayNotHold(String setting) {
        user.write("outpost.toml", setting);

        JsonNode refused = user.json(2, RUN + "--command true");

        assertThat(refused.propertyNames()).contains("status", "error").doesNotContain("id");
    }

    @Tag("engine")
    @ParameterizedTest
    @CsvSource({"HUP, 129", "INT, 130", "TERM, 143", "cancel, 130"})
    void aSignalOrAnotherProcessCancelsARunAndItsWorkIsKept(String signal, int status) {
        try (Cli.Started started = user.start(RUN + "--command 'echo draft >draft; echo Waiting; sleep 300'")) {
            started.awaitErr("Waiting");
            if (signal.equals("cancel")) {
                JsonNode running = user.json(0, "runs").path(0);
                assertThat(text(running, "status")).isEqualTo("running");
                user.json(4, "land " + text(running, "id"));
                user.json(2, "steer " + text(running, "id") + " 'A shell command cannot be steered'");
                user.json(0, "cancel " + text(running, "id"));
            } else {
                started.signal(signal);
            }
            JsonNode run = started.await().expect(status).json();

            assertThat(text(run, "status")).isEqualTo("cancelled");
            assertThat(text(run, "error/code")).isEqualTo("cancelled");
            assertThat(user.scratch.sh("git show " + text(run, "recovery/ref") + ":draft"))
                    .isEqualTo("draft");
        }
    }
}
