package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.event.Event;
import dev.outpost.event.Phase;
import dev.outpost.job.BranchMode;
import dev.outpost.job.Job;
import dev.outpost.result.CheckState;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Result;
import dev.outpost.run.LandOptions;
import dev.outpost.support.Cli;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code land} runs the job's check in a new sandbox, on what would land. */
class LaterCheckTest extends Scenario {
    private static final String NOT_BOTH = "test -e ~/ready && ! { test -e new.txt && test -e mine; }";

    private String unchecked(Job.Builder job) {
        return resultOf(failure(
                        ErrorCode.AGENT_FAILED, job.setup("touch ~/ready").verify(NOT_BOTH)))
                .id();
    }

    private List<Phase> landing(String run) {
        List<Phase> phases = new ArrayList<>();
        runs().land(run, LandOptions.defaults().withListener(event -> {
            if (event instanceof Event.PhaseStarted started) {
                phases.add(started.phase());
            }
        }));
        return phases;
    }

    @ParameterizedTest
    @MethodSource(Where.SANDBOXES)
    void theMergeIsWhatMustPass(Where where) {
        String run = unchecked(job(where, COMMIT + "; exit 1"));
        user.sh("rm -f ~/ready; touch mine; git add .; git commit -qm Mine");

        assertThat(failure(ErrorCode.CHECK_FAILED, () -> runs().land(run)).message())
                .contains("On the merge with main");
        assertThat(subjects("main")).isEqualTo("Mine,first");
        assertThat(runs().needingRecovery()).isEmpty();

        user.sh("git rm -q mine; git commit -qm Undo");
        assertThat(landing(run)).containsSubsequence(Phase.STARTING, Phase.SETUP, Phase.CHECKING, Phase.CLOSING);
        assertThat(runs().get(run).check()).isEqualTo(CheckState.PASSED);
        assertThat(user.sh("cat new.txt; git for-each-ref --format='%(refname)'"))
                .isEqualTo("new\nrefs/heads/main");
    }

    @Test
    void workThatFailedAloneLandsOnceItsMergePasses() {
        String run = resultOf(
                        failure(ErrorCode.CHECK_FAILED, job(Where.LOCAL, COMMIT).verify("test -e mended")))
                .id();
        user.sh("touch mended; git add .; git commit -qm Mend");

        assertThat(runs().land(run).integratedInto()).contains("main");
    }

    @Test
    void whatHasPassedOnExactlyThatStartsNoSandbox() {
        String run = resultOf(failure(
                        ErrorCode.CONFLICT,
                        meanwhile(job(Where.MOUNTED, COMMIT).verify("true"), "echo mine > new.txt")))
                .id();
        user.sh("rm new.txt");

        assertThat(landing(run)).containsExactly(Phase.LANDING);
    }

    @Test
    void theUncommittedFilesOfACurrentRunAreCheckedToo() {
        String run = unchecked(current(Where.MOUNTED, COMMIT + "; touch mine; exit 1"));
        String before = checkout();

        failure(ErrorCode.CHECK_FAILED, () -> runs().land(run));
        assertThat(checkout()).isEqualTo(before);

        Result landed = runs().land(run, LandOptions.defaults().withVerify("test -e new.txt"));
        assertThat(user.sh("git status --porcelain")).isEqualTo("?? mine");
        assertThat(landed.notes()).anySatisfy(note -> assertThat(note).contains("--verify", NOT_BOTH));
    }

    @Test
    void aSecretThatTheCheckNeedsIsAskedForByNameAndMasked() {
        String secret = "npm_4f8Zk29xQp71LmB3";
        String run = resultOf(failure(
                        ErrorCode.AGENT_FAILED,
                        job(Where.MOUNTED, COMMIT + "; exit 1")
                                .env("DB", secret)
                                .verify("echo $DB; test -n \"$DB\"")))
                .id();

        assertThat(failure(ErrorCode.INVALID_INPUT, () -> runs().land(run)).message())
                .contains("DB");
        runs().land(run, LandOptions.defaults().withEnv("DB", secret));

        assertThat(subjects("main")).isEqualTo("Add new,first");
        assertThat(user.sh("grep -rl " + secret + " ../state || true")).isEmpty();
    }

    @Test
    void landingMeansReachingTheUsersBranch() {
        Cli cli = new Cli(user);
        String run = resultOf(failure(
                        ErrorCode.AGENT_FAILED,
                        job(Where.LOCAL, COMMIT + "; exit 1")
                                .branchMode(BranchMode.named("task-a"))
                                .verify("true")))
                .id();
        user.sh("git commit -q --allow-empty -m Mine");

        assertThat(cli.run("land", run).expect(0).out())
                .contains("1 commit on task-a", "outpost land " + run)
                .doesNotContain("landed");
        assertThat(subjects("main")).isEqualTo("Mine,first");

        Cli.Outcome second = cli.run("land", run).expect(0);
        assertThat(second.out()).contains("1 commit landed on main").doesNotContain("outpost land");
        assertThat(second.err()).contains("the merged result is checked");
        assertThat(subjects("main")).contains("Merge branch 'task-a'", "Add new", "Mine");
    }

    @Test
    void aCrashDuringThatCheckLeavesASandboxThatRecoveryRemoves() {
        String hang = "test -e " + user.directory() + "/go || { echo ready$((1+1)); sleep 600; }";
        String run = resultOf(failure(
                        ErrorCode.AGENT_FAILED,
                        job(Where.LOCAL, COMMIT + "; exit 1").verify(hang)))
                .id();
        try (Cli.Started owner = new Cli(user).start("land", run)) {
            owner.awaitErr("ready2");
            assertThat(runs().get(run).needsRecovery()).isFalse();
            owner.signal("KILL");
            owner.await();
        }
        user.sh("touch ../go");

        assertThat(failure(ErrorCode.BUSY, () -> runs().land(run)).remedy()).contains("runs().recover");
        assertThat(runs().recover(run).commits()).hasSize(1);
        assertThat(subjects("main")).isEqualTo("first");
        runs().land(run);
        assertThat(subjects("main")).isEqualTo("Add new,first");
    }
}
