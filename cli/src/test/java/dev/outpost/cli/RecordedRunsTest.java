package dev.outpost.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.outpost.agent.shell.ShellCommand;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Scripts;
import dev.outpost.job.BranchMode;
import dev.outpost.job.Brief;
import dev.outpost.job.Job;
import dev.outpost.provider.local.LocalSandboxProvider;
import dev.outpost.result.OutpostException;
import dev.outpost.run.Run;
import dev.outpost.support.Await;
import dev.outpost.support.Cli;
import dev.outpost.support.Lab;
import dev.outpost.support.Scratch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class RecordedRunsTest {
    private static final String WORK = "echo four >> README.md; git commit -qam 'Add four'; echo draft > notes; ";

    private Scratch scratch;
    private Cli cli;

    @BeforeEach
    void machine(@TempDir Path directory) {
        scratch = new Scratch(directory);
        cli = new Cli(scratch);
    }

    private Job job(String script, String brief) {
        return Job.builder()
                .agent(ShellCommand.of(script))
                .brief(Brief.text(brief))
                .repository(scratch.repository())
                .sandboxProvider(LocalSandboxProvider.create())
                .branchMode(BranchMode.integrate())
                .build();
    }

    /** The id of a run that did this and then failed, so that its work is kept. */
    private String failedRun(String script, String brief) {
        return catchThrowableOfType(
                        OutpostException.class, () -> scratch.outpost().dispatch(job(script + "\nexit 7", brief)))
                .result()
                .orElseThrow()
                .id();
    }

    private JsonNode json(int status, String line) {
        return cli.run((line + " --json").split(" ")).expect(status).json();
    }

    private static String diffInAShell(String id) {
        return Scripts.quote(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString())
                + " -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp "
                + Scripts.quote(System.getProperty("java.class.path")) + " dev.outpost.cli.Main diff " + id;
    }

    private static List<String> ids(JsonNode runs) {
        return runs.valueStream().map(run -> run.path("id").asString()).toList();
    }

    @ParameterizedTest
    @ValueSource(strings = "local")
    void aKilledOwnersRunIsShownAsAbandonedAndIsRecoveredWhateverTheSettingsSay(String provider) {
        List<String> line = new ArrayList<>(List.of("run", "--command", WORK + "echo waiting; sleep 600"));
        line.addAll(List.of("--sandbox", provider, "--branch-mode", "integrate"));
        if (provider.equals("docker")) {
            line.addAll(List.of("--isolated", "--image", Lab.image()));
        }
        String id;
        try (Cli.Started owner = cli.start(line.toArray(String[]::new))) {
            owner.awaitErr("  waiting");
            id = scratch.outpost().runs().list().get(0).id();
            assertThat(json(4, "recover " + id).at("/error/code").asString()).isEqualTo("busy");
            owner.signal("KILL");
            owner.await();
        }
        try {
            JsonNode listed = json(0, "runs").get(0);
            assertThat(listed.path("status").asString()).isEqualTo("abandoned");
            assertThat(listed.path("needsRecovery").asBoolean()).isTrue();
            assertThat(cli.run("providers").expect(0).err()).hasLineCount(1).contains("outpost recover " + id);
            assertThat(cli.run("diff", id).expect(0).out()).contains("+four", "+draft");
            FileTrees.write(scratch.home().resolve(".config/outpost/config.toml"), "not TOML");

            assertThat(cli.run("recover", id).expect(0).out())
                    .contains("Recovered", "git diff ", "outpost land " + id, "outpost land --auto-commit " + id);

            assertThat(scratch.state().resolve("workspaces").resolve(id)).doesNotExist();
            assertThat(json(0, "recover " + id).propertyNames())
                    .contains("recovery")
                    .doesNotContain("needsRecovery");
            assertThat(cli.run("land", "--auto-commit", id).expect(0).err()).doesNotContain("abandoned");
            assertThat(scratch.sh("git status --short; git show main:notes; tail -1 README.md"))
                    .isEqualTo("draft\nfour");
        } finally {
            scratch.outpost().runs().recover(id);
        }
    }

    @Tag("engine")
    @Test
    void theRunOfAKilledOwnerIsRecoveredFromAnIsolatedContainer() {
        aKilledOwnersRunIsShownAsAbandonedAndIsRecoveredWhateverTheSettingsSay("docker");
    }

    @Test
    void landingStopsAtTheUsersEditAndWorksOnceThatIsGone() {
        String id = failedRun(WORK, "Count on");
        assertThat(cli.run("show", id.substring(0, 4)).expect(0).out())
                .contains("Count on", "Add four", "Error: ", "outpost land " + id);
        scratch.sh("echo mine >> README.md");

        assertThat(json(4, "land " + id).at("/error/code").asString()).isEqualTo("conflict");
        assertThat(scratch.sh("tail -1 README.md; git checkout -q README.md")).isEqualTo("mine");

        assertThat(cli.run("land", id).expect(0).out()).contains("1 commit landed on main");
        assertThat(scratch.sh("tail -1 README.md; ls")).isEqualTo("four\nREADME.md");
    }

    @Test
    void anExportCanBeClonedAndOverwritesNoFile() {
        String id = failedRun(WORK, "Count on");

        String file = json(0, "export " + id).at("/files/0").asString();

        assertThat(file).endsWith("/outpost-" + id + ".bundle");
        assertThat(scratch.sh("git clone -q " + file + " ../clone; git -C ../clone log -1 --format=%s"))
                .isEqualTo("Add four");
        cli.run("export", id, "-o", "README.md").expect(2);
        assertThat(scratch.sh("git diff")).isEmpty();
    }

    @Test
    void followingALogEndsWithTheRun() {
        Path gate = scratch.directory().resolve("gate");
        Run run = scratch.outpost()
                .start(job("echo early; until [ -e " + gate + " ]; do sleep 0.1; done; echo late", "Wait"));
        try (Cli.Started text = cli.start("logs", "-f", run.id());
                Cli.Started json = cli.start("logs", "-f", run.id(), "--json")) {
            Await.until("the log is followed", () -> text.out().contains("  early"));
            FileTrees.write(gate, "");

            assertThat(text.await().expect(0).out()).containsSubsequence("  early\n", "  late\n", "[cleaning up]");
            JsonNode log = json.await().expect(0).json();
            assertThat(log.path("status").asString()).isEqualTo("succeeded");
            assertThat(log.path("events").findValuesAsString("text")).containsSubsequence("early", "late");
        } finally {
            FileTrees.write(gate, "");
            run.await();
        }
    }

    @Test
    void anAgentsControlSequencesNeverReachATerminalAndAPipedPatchIsExact() {
        String id = failedRun("""
                t=$(printf 'r\\033]0;hidden\\007e\\302\\23331md'); echo "$t"; echo "$t" >&2
                printf '%s\\r\\ncaf\\351\\n' "$t" > odd; git add odd; git commit -qm "$t"
                """, "r\033[31med");

        for (String line : List.of("runs", "show ID", "logs ID", "logs ID --json", "diff ID --json")) {
            Cli.Outcome outcome = cli.run(line.replace("ID", id).split(" ")).expect(0);
            assertThat(outcome.out() + outcome.err())
                    .as(line)
                    .contains(line.endsWith("--json") ? "\\u009b31md" : "red")
                    .doesNotContain("\033", "\007", "\u009b");
        }
        String diff = diffInAShell(id);
        scratch.environment().put("TERM", "dumb");
        assertThat(scratch.sh("script -qec " + Scripts.quote(diff) + " /dev/null"))
                .contains("+r\\u001b]0;hidden\\u0007e\\u009b31md\\u000d")
                .doesNotContain("\033", "\007", "\u009b");
        assertThat(scratch.sh(diff + " | git apply; git hash-object odd"))
                .isEqualTo(scratch.sh("git rev-parse refs/outpost/runs/" + id + "/work:odd"));
    }

    @Test
    void aPatchCarriesBinaryFiles() {
        String id = failedRun("printf 'a\\000b' > binary", "Write");

        assertThat(scratch.sh(diffInAShell(id) + " | git apply; tr '\\000' 0 < binary"))
                .isEqualTo("a0b");
    }

    @Tag("full")
    @Test
    void aPatchLargerThanTheHeapIsPrintedWholeAndOnlyAFullDiskIsAnError() {
        String id = failedRun("yes $(printf '%0999d' 0) | head -40000 > large; echo end >> large", "Write");

        assertThat(cli.jvm("-Xmx32m").run("diff", id, "--json").expect(0).out())
                .hasSizeGreaterThan(40_000_000)
                .endsWith("+end\\n\"}\n");
        assertThat(scratch.sh("{ " + diffInAShell(id) + " | head -1; } 2>&1")).isEqualTo("diff --git a/large b/large");
        assertThat(scratch.sh(diffInAShell(id) + " 2>&1 >/dev/full || echo $?"))
                .contains("cut short")
                .endsWith("\n1");
    }

    @Test
    void oldRunsAreListedAndPrunedExceptThoseWhoseWorkNeverLanded() {
        assertListedAndPruned(4);
    }

    @Tag("full")
    @Test
    void aHundredOldRunsAreListedAndPruned() {
        assertListedAndPruned(100);
    }

    private void assertListedAndPruned(int old) {
        List<String> unlanded = List.of(failedRun(WORK, "Committed"), failedRun("echo x > x", "Uncommitted"));
        List<String> finished = IntStream.range(0, old - unlanded.size())
                .parallel()
                .mapToObj(
                        i -> scratch.outpost().dispatch(job("true", "Old " + i)).id())
                .toList();
        scratch.sh("sed -i -E 's/(At\" *: *\")[0-9]{4}/\\12020/' ../state/runs/*/record.json");
        String recent = scratch.outpost().dispatch(job("true", "Recent")).id();
        assertThat(ids(json(0, "runs"))).hasSize(old + 1).startsWith(recent);

        JsonNode plan = json(0, "prune --dry-run");

        assertThat(ids(plan.path("pruned"))).containsExactlyInAnyOrderElementsOf(finished);
        assertThat(ids(plan.path("kept"))).containsExactlyInAnyOrderElementsOf(unlanded);
        assertThat(cli.run("runs", "--all").expect(0).out().lines().filter(line -> line.startsWith("|")))
                .hasSize(2 + old + 1);

        assertThat(cli.run("prune").expect(0).out())
                .contains("Deleted " + finished.size() + " runs.", "Kept 2 old runs");
        assertThat(cli.run("diff", unlanded.get(0)).expect(0).out()).contains("+four");
        assertThat(ids(json(0, "prune --older-than 0s").path("pruned"))).containsExactly(recent);
        assertThat(ids(json(0, "prune --include-unlanded").path("pruned"))).hasSize(2);
        assertThat(json(0, "runs")).isEmpty();
        assertThat(scratch.sh("git for-each-ref --format='%(refname)'")).isEqualTo("refs/heads/main");
    }
}
