package dev.outpost.dist.released;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.outpost.agent.shell.ShellCommand;
import dev.outpost.job.Brief;
import dev.outpost.job.Job;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.LandOptions;
import dev.outpost.support.Cli;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The state that 0.1.0 stored. */
class StateFormat1Test extends StoredState {
    @Override
    String release() {
        return "0.1.0";
    }

    @Test
    void everyRunIsListedAsItWasAndKeepsItsEvents() throws IOException {
        JsonNode listed = json("runs");

        assertThat(listed).hasSize(12).hasSameSizeAs(shown);
        assertThat(listed.findValuesAsString("startedAt")).isSortedAccordingTo((a, b) -> b.compareTo(a));
        for (JsonNode run : listed) {
            assertKept(
                    find(shown, "id", run.path("id").asString()),
                    run,
                    run.path("title").asString());
        }
        assertShownAndLoggedAsBefore(id("failed"));
        assertShownAndLoggedAsBefore(id("killed"));
    }

    @Test
    @Tag("engine") // Only for the number of JVMs that it starts.
    void everyRunIsShownAndLoggedAsItWas() throws IOException {
        for (JsonNode run : shown) {
            assertShownAndLoggedAsBefore(run.path("id").asString());
        }
    }

    @Test
    void aFailedRunGivesItsCommitsAndFilesAsAPatchABundleAndAMerge() {
        String id = id("failed");

        assertThat(json("diff", id).path("patch").asString()).contains("+++ b/failed.txt", "+++ b/failed-loose.txt");
        json("export", id, "-o", "../work.bundle");
        assertThat(scratch.sh("""
                        git clone -q --no-local --single-branch . ../elsewhere
                        cd ../elsewhere
                        git fetch -q ../work.bundle 'refs/outpost/*:refs/outpost/*'
                        git show refs/outpost/runs/%s/work:failed-loose.txt
                        """.formatted(id))).isEqualTo("loose");
        json("land", id, "--auto-commit");
        assertThat(scratch.sh("git show main:failed.txt main:failed-loose.txt; cat README.md"))
                .isEqualTo("failed\nloose\nstart\npending");
    }

    @Test
    void aConflictAndAFailedCheckStillKeepWorkFromLanding() {
        assertRefused(ErrorCode.CONFLICT, "conflict");
        assertRefused(ErrorCode.UNCHECKED, "failed-check");
        assertThat(filesOnMain()).doesNotContain("failed-check.txt");

        json("land", id("failed-check"), "--no-verify");

        assertThat(scratch.sh("git show main:failed-check.txt main:conflict.txt"))
                .isEqualTo("failed-check\nmine");
    }

    @Test
    void aResumedRunSaysWhichRulesAreUnknownAndLandsNothingUnchecked() {
        Job.Builder mend = Job.builder().agent(ShellCommand.of("true")).brief(Brief.none());
        assertThatExceptionOfType(OutpostException.class)
                .isThrownBy(() -> scratch.outpost()
                        .dispatch(mend.resume(id("failed-check")).build()))
                .withMessageContainingAll("check, allowed hosts, setup steps", "verify(...)");

        Cli.Outcome resumed =
                cli.run("run", "--resume", id("failed"), "--command=true").expect(4);

        assertThat(resumed.err()).contains("check, allowed hosts, setup steps", "outpost land --verify SH");
        assertThat(filesOnMain()).doesNotContain("failed.txt", "failed-check.txt");
        runs.land(runs.list().get(0).id(), LandOptions.defaults().withVerify("test -e failed.txt"));
        assertThat(filesOnMain()).contains("failed.txt");
    }

    @Test
    void aRunWhoseCheckIsNotKnownMustPassThatOfTheSettings() {
        scratch.sh("echo \"verify = 'test ! -e failed.txt'\" > outpost.toml");

        assertRefused(ErrorCode.CHECK_FAILED, "failed");
        scratch.sh("rm outpost.toml");

        assertThat(runs.land(id("failed")).notes())
                .anySatisfy(note -> assertThat(note).contains("check, allowed hosts"));
    }

    @Test
    void aKilledRunIsRecoveredAndLands() {
        String id = id("killed");

        JsonNode recovered = json("recover", id);

        assertThat(recovered.path("needsRecovery").asBoolean(false)).isFalse();
        assertThat(scratch.sh("git show " + recovered.at("/recovery/ref").asString() + ":killed-loose.txt"))
                .isEqualTo("loose");
        runs.land(id, LandOptions.defaults().withAutoCommit(true));
        assertThat(filesOnMain()).contains("killed.txt", "killed-loose.txt");
        assertThat(scratch.sh("git log --format=%s main").lines()).contains("Add killed");
    }

    @Test
    void aKilledRunInTheCheckoutHoldsItUntilItIsRecovered() {
        String[] another = {"run", "--sandbox=local", "--branch-mode=current", "--command=true", "--json"};
        assertThat(cli.run(another).expect(4).json().at("/error/code").asString())
                .isEqualTo("busy");

        assertThat(runs.recover(id("killed-current")).needsRecovery()).isFalse();

        assertThat(scratch.sh("git log -1 --format=%s main; cat in-place.txt README.md"))
                .isEqualTo("Add killed-current\nloose\nstart\npending");
        cli.run(another).expect(0);
    }

    @Test
    void aKilledBatchGoesOnFromWhereItWas() {
        JsonNode members = json(
                "batch",
                "first.brief",
                "second.brief",
                "third.brief",
                "--name=backlog",
                "--parallel=1",
                "--command=sh",
                "--sandbox=local");

        assertThat(members.findValuesAsString("verdict")).containsExactly("passed", "passed", "passed");
        assertThat(members.at("/0/id").asString()).isEqualTo(id("# first"));
        assertThat(runs.get(id("# second")).needsRecovery()).isFalse();
        assertThat(scratch.sh("git log --format=%s main").lines())
                .containsOnlyOnce("Add first", "Add second", "Add draft", "Add third");
    }

    @Test
    void itsGroupsAreShownByName() {
        assertThat(json("show", "backlog").path("members").findValuesAsString("verdict"))
                .containsExactly("passed", "cancelled", "not_started");
        assertThat(json("show", "race").at("/winner/verdict").asString()).isEqualTo("passed");
    }

    @Test
    void aFinishedSpeculationKeepsItsWinnerAndCanStillMergeIt() {
        String commit = "--command=echo %1$s >%1$s.txt; git add %1$s.txt; git commit -qm 'Add %1$s'";
        String winningCommit = scratch.sh("git log --all -1 --format=%H --grep='^Add winner'");

        json(
                "speculate",
                "race",
                "--name=race",
                "--verify=test -f winner.txt",
                commit.formatted("loser"),
                commit.formatted("winner"),
                "--integrate",
                "--sandbox=local");

        assertThat(scratch.sh("git rev-list main").lines()).contains(winningCommit);
        assertThat(filesOnMain()).contains("winner.txt").doesNotContain("loser.txt");
    }

    @Test
    void pruningDeletesTheRunsWhoseWorkIsOnABranchAndKeepsTheRest() {
        json("prune", "--older-than=1s");

        assertThat(runs.list())
                .extracting(Result::title)
                .contains("failed", "failed-check", "conflict", "killed", "killed-current")
                .as("the members of a half-finished batch")
                .contains("# first", "# second")
                .doesNotContain("succeeded", "named");
        assertThat(scratch.sh("git for-each-ref refs/outpost"))
                .contains(id("failed"))
                .doesNotContain(id("succeeded"));
        assertThat(scratch.sh("git show topic:named.txt")).isEqualTo("named");
    }
}
