package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.Lock;
import dev.outpost.result.CheckState;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.run.Retention;
import dev.outpost.store.RunStore;
import dev.outpost.support.Cli;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Crashes that take more than the owner: its Git, or its record. Recovery must finish with no help. */
class HardCrashTest extends Scenario {
    private static final String FILES =
            "echo a > a; seq 100000 > m; echo z > z; echo agent >> README.md; git add .; git commit -qm Files";
    private static final String WAIT = "; echo ready$((1+1)); sleep 600";

    private String onlyRun() {
        return runs().list().get(0).id();
    }

    /** A limit on file sizes ends Git in the middle of the file {@code m}, with no chance to clean up. */
    private void killWhileTheLandingWrites(String mode, String script) {
        Tripwire.before(user, "git", "'merge -q'*|*'read-tree -m -u'*", """
                if mkdir "$0.once"; then (ulimit -c 0; ulimit -f 64; exec %s "$@"); kill -9 $PPID; exit 1; fi
                """.formatted(user.sh("command -v git")));
        localKilled(script, "--branch-mode=" + mode);
        assertThat(Integer.parseInt(user.sh("wc -l < m"))).isBetween(1, 99_999);
    }

    @ParameterizedTest
    @CsvSource({"integrate, true", "current, true", "current, echo loose > loose"})
    void aLandingThatWasCutShortInTheMiddleOfAFileIsFinished(String mode, String more) {
        killWhileTheLandingWrites(mode, FILES + "; " + more);
        user.sh("rm README.md");

        new Cli(user).run("recover", onlyRun()).expect(0);

        assertThat(subjects("main")).isEqualTo("Files,first");
        assertThat(user.sh("git status --porcelain -uno; find .git -name '*.lock'; tail -1 m"))
                .isEqualTo("100000");
    }

    @Test
    void whatTheUserWroteAfterTheCrashIsStillTheirs() {
        killWhileTheLandingWrites("integrate", FILES);
        user.sh("echo mine >> m");

        new Cli(user).run("recover", onlyRun()).expect(4);

        assertThat(user.sh("tail -c 5 m")).isEqualTo("mine");
    }

    @Test
    void theLocksOfRefsAreRemovedToo() {
        Tripwire.before(user, "git", "'merge -q'*", """
                if mkdir "$0.once"; then
                  touch .git/HEAD.lock .git/refs/heads/main.lock .git/packed-refs.lock "$(echo .git/refs/outpost/runs/*)/work.lock"
                  kill -9 $PPID; exit 1
                fi
                """);
        localKilled(COMMIT, "--branch-mode=integrate");

        assertThat(runs().recover(onlyRun()).status()).isEqualTo(Status.SUCCEEDED);

        assertThat(user.sh("find .git -name '*.lock'; git for-each-ref --format='%(refname) %(subject)'"))
                .isEqualTo("refs/heads/main Add new");
    }

    @Tag("full")
    @Test
    void theLockOfACommitThatWaitsForItsEditorStays() {
        abandon(Where.LOCAL, "--branch-mode=integrate");
        user.sh("""
                echo mine >> README.md
                GIT_EDITOR='until [ -e ../done ]; do sleep 0.05; done; echo Mine >' git commit -qa >/dev/null 2>&1 &
                until [ -e .git/COMMIT_EDITMSG ] && [ -e .git/index.lock ]; do sleep 0.01; done
                """);

        try {
            runs().recover(onlyRun());
            assertThat(user.repository().resolve(".git/index.lock")).exists();
        } finally {
            user.sh("touch ../done; while [ -e .git/index.lock ]; do sleep 0.01; done");
        }
    }

    private String abandon(Target where, String mode) {
        List<String> command = new ArrayList<>(List.of(
                "run", mode, "--verify=test -f new.txt", "--command=" + COMMIT + "; echo half > half.txt" + WAIT));
        command.addAll(where.flags());
        try (Cli.Started owner = new Cli(user).start(command.toArray(String[]::new))) {
            owner.awaitErr("ready2");
            owner.signal("KILL");
            owner.await().expect(137);
        }
        return onlyRun();
    }

    @Test
    void aRecordThatIsCutShortIsReadFromItsCopy() {
        String id = abandon(Where.MOUNTED, "--branch-mode=current");
        user.sh("truncate -s 300 ../state/runs/" + id + "/record.json");

        assertThat(runs().needingRecovery()).extracting(Result::id).containsExactly(id);
        runs().recover(id);
        runs().land(id);

        assertThat(user.sh("cat new.txt half.txt")).isEqualTo("new\nhalf");
    }

    @ParameterizedTest
    @CsvSource({
        "MOUNTED, --branch-mode=current, record.*",
        "ISOLATED, --branch=side, record.*",
        "LOCAL, --branch-mode=current, *.json record.copy"
    })
    void aRunWithNoReadableRecordIsListedStoppedSavedAndReleased(Where where, String mode, String files) {
        recoverDamaged(where, mode, files);
    }

    @Tag("engine")
    @ParameterizedTest
    @CsvSource({"DOCKER, --branch-mode=current, *.json record.copy", "DOCKER_ISOLATED, --branch=side, record.*"})
    void theSameHoldsForAContainer(Engine where, String mode, String files) {
        recoverDamaged(where, mode, files);
    }

    private void recoverDamaged(Target where, String mode, String files) {
        String id = abandon(where, mode);
        user.sh("cd ../state/runs/" + id + "; truncate -s 20 " + files);

        assertThat(new Cli(user).run("runs").expect(0).out()).containsPattern(id + ".*needs recovery.*damaged");
        assertThat(new Cli(user).run("show", id).expect(0).out()).contains("outpost recover " + id);
        assertThat(outpost(where, mode, "--command=true").expect(1).err())
                .contains("is damaged", "outpost recover " + id);
        new Cli(user).run("recover", id).expect(0);

        assertThat(sandboxes()).isEmpty();
        assertThat(kept(runs().get(id), "half.txt")).isEqualTo("half");
        outpost(where, mode, "--command=true").expect(0);
        Result landed = runs().land(id);
        assertThat(subjects("main")).isEqualTo("Add new,first");
        assertThat(landed.check()).isEqualTo(files.contains("*.json") ? CheckState.NONE : CheckState.PASSED);
    }

    @Test
    void anEndedRunWithNoReadableRecordKeepsItsWork() {
        String id = resultOf(
                        failure(ErrorCode.AGENT_FAILED, job(Where.MOUNTED, COMMIT + "; echo half > half.txt; false")))
                .id();
        String done = run(job(Where.MOUNTED, "true")).id();
        user.sh("truncate -s 0 ../state/runs/*/record.*");

        Result recovered = runs().recover(id);
        failure(ErrorCode.RECORD_DAMAGED, () -> runs().recover(done));

        assertThat(kept(recovered, "half.txt")).isEqualTo("half");
        assertThat(recovered.awaitsLanding()).isTrue();
        assertThat(runs().prune(Retention.olderThan(Duration.ZERO))).isEmpty();
        assertThat(runs().prune(Retention.olderThan(Duration.ZERO).includingUnlanded()))
                .hasSize(2);
    }

    @Test
    void pruningAnAbandonedRunDoesNotAdviseRecoveringIt() {
        abandon(Where.MOUNTED, "--branch-mode=integrate");

        Cli.Outcome pruned = new Cli(user)
                .run("prune", "--older-than=0s", "--include-unlanded")
                .expect(0);

        assertThat(pruned.out() + pruned.err()).contains("Deleted 1 run").doesNotContain("recover");
    }

    @Test
    void aSecondLandHearsThatTheFirstIsAtWork() {
        String id = resultOf(failure(ErrorCode.AGENT_FAILED, job(Where.MOUNTED, COMMIT + "; false")))
                .id();
        Lock first = new RunStore(user.outpost().host()).own(id).orElseThrow();

        try (first) {
            assertThat(failure(ErrorCode.BUSY, () -> runs().land(id)).message())
                    .startsWith("Another command is delivering");
        }
    }
}
