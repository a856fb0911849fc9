package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.agent.shell.ShellCommand;
import dev.outpost.job.BranchMode;
import dev.outpost.job.Job;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Result;
import dev.outpost.run.Retention;
import dev.outpost.run.Run;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Where the work of an earlier run goes, and which run answers for it, after the user's branches or later runs have moved on. */
class ResumedWorkTest extends Scenario {
    private static final String HALF = "test -e new.txt || { " + COMMIT + "; exit 1; }";
    private static final String REPLACE =
            "git reset -q --hard HEAD~1; git clean -fq; git commit -q --allow-empty -m Better";

    private Job.Builder resume(String run, String script) {
        return Job.builder().resume(run).agent(ShellCommand.of(script));
    }

    private String failed(Job.Builder job) {
        return resultOf(failure(ErrorCode.AGENT_FAILED, job)).id();
    }

    private String failedOnFeature(BranchMode mode) {
        user.sh("git switch -qc feature; git commit -q --allow-empty -m Unfinished");
        return failed(job(Where.LOCAL, HALF).branchMode(mode));
    }

    @Test
    void aDeletedBranchesCommitsReachNoOtherBranch() {
        String first = failedOnFeature(BranchMode.integrate());
        user.sh("git switch -q main; git branch -qD feature");

        String remedy = failure(ErrorCode.CONFLICT, Job.builder().resume(first)).remedy();
        user.sh(remedy.substring(remedy.indexOf("git branch")));
        run(Job.builder().resume(first));

        assertThat(subjects("main")).isEqualTo("first");
        assertThat(subjects("feature")).isEqualTo("Add new,Unfinished,first");
    }

    @Test
    void workFollowsABranchThatWasRenamed() {
        String first = failedOnFeature(BranchMode.integrate());
        user.sh("git branch -m renamed");

        assertThat(run(Job.builder().resume(first)).integratedInto()).contains("renamed");
    }

    @Test
    void aNamedBranchStillGoesToTheBranchFromWhichItsFirstRunStarted() {
        String first = failedOnFeature(BranchMode.named("task"));
        user.sh("git switch -q main");
        String second = run(Job.builder().resume(first)).id();

        user.sh("git branch -m feature away");
        failure(ErrorCode.CONFLICT, () -> runs().land(second));
        user.sh("git branch -m away feature");
        runs().land(second);

        assertThat(subjects("main")).isEqualTo("first");
        assertThat(subjects("feature")).isEqualTo("Add new,Unfinished,first");
    }

    @Test
    void workThatALaterRunReplacedIsResumedOnlyOnABranchOfItsOwn() {
        String first = failed(job(Where.LOCAL, HALF));
        String second = run(resume(first, REPLACE)).id();

        assertThat(failure(ErrorCode.INVALID_INPUT, resume(first, "true")).message())
                .contains(second);
        failed(resume(first, "false").branchMode(BranchMode.named("again")));

        failure(ErrorCode.INVALID_INPUT, () -> runs().land(first));
        assertThat(subjects("main")).isEqualTo("Better,first");
    }

    @Test
    void twoRunsDoNotCarryOnWithTheSameWork() {
        String first = failed(job(Where.LOCAL, "test ! -e new.txt || { echo ready; sleep 600; }; " + HALF));
        Run second = startUntilReady(Job.builder().resume(first));

        assertThat(failure(ErrorCode.INVALID_INPUT, Job.builder().resume(first)).message())
                .contains("took over");
        second.cancel();
        failure(ErrorCode.CANCELLED, second::await);
    }

    @Test
    void pruningTheRunThatDeliveredOffersNoReplacedWorkAgain() {
        String first = failed(job(Where.LOCAL, COMMIT + "; touch loose; exit 1"));
        String second = failed(resume(first, "false"));
        run(resume(second, REPLACE));

        assertThat(runs().prune(Retention.olderThan(Duration.ZERO))).hasSize(3);
        assertThat(user.sh("git for-each-ref --format='%(refname)'")).isEqualTo("refs/heads/main");
    }

    @Test
    void pruningARunThatLostTheWorkLeavesItToTheEarlierOne() {
        String first = failed(job(Where.LOCAL, HALF));
        String second =
                failed(resume(first, "git reset -q --hard HEAD~1; git reflog expire --expire=now --all; exit 1"));

        assertThat(runs().prune(Retention.olderThan(Duration.ZERO)))
                .map(Result::id)
                .containsExactly(second);

        assertThat(runs().get(first).awaitsLanding()).isTrue();
        assertThat(runs().land(first).integratedInto()).contains("main");
    }

    @Test
    void autoCommitConcludesAMergeOnlyOnceItsConflictsAreResolved() {
        Job.Builder conflicting = meanwhile(
                job(Where.LOCAL, "echo agent > README.md").autoCommit(true),
                "echo user > README.md; touch mine; git add .; git commit -qm Mine");
        String first = resultOf(failure(ErrorCode.CONFLICT, conflicting)).id();

        String second =
                resultOf(failure(ErrorCode.CONFLICT, resume(first, "true"))).id();
        run(resume(second, "echo both > README.md; touch more"));

        assertThat(user.sh("cat README.md; git ls-files; git status --porcelain"))
                .isEqualTo("both\nREADME.md\nmine\nmore");
        assertThat(user.sh("git log --format=%s -- mine")).isEqualTo("Mine");
    }
}
