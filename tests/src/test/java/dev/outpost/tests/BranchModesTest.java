package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.job.BranchMode;
import dev.outpost.job.Brief;
import dev.outpost.job.Job;
import dev.outpost.result.Commit;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class BranchModesTest extends Scenario {
    @ParameterizedTest
    @EnumSource(Where.class)
    void integrateLandsOnTheStartingBranchAndLeavesNoRef(Target where) {
        String config = user.sh("cat .git/config");
        Result result = run(job(where, COMMIT + "; git branch --show-current"));

        assertThat(result.status()).isEqualTo(Status.SUCCEEDED);
        assertThat(result.branch()).isEqualTo("outpost/job-" + result.id()).isEqualTo(result.text());
        assertThat(result.integratedInto()).contains("main");
        assertThat(result.commits()).extracting(Commit::oid).containsExactly(user.sh("git rev-parse main"));
        assertThat(result.diff().insertions()).isEqualTo(1);
        assertThat(result.recoveryRef()).isEmpty();
        assertThat(user.sh("cat new.txt; git status --porcelain; git log -1 --format=%an"))
                .isEqualTo("new\nTest User");
        assertThat(user.sh("git for-each-ref --format='%(refname)'")).isEqualTo("refs/heads/main");
        assertThat(user.sh("cat .git/config")).isEqualTo(config);
    }

    @Tag("engine")
    @ParameterizedTest
    @EnumSource
    void integrateLandsFromEveryEngine(Engine engine) {
        integrateLandsOnTheStartingBranchAndLeavesNoRef(engine);
    }

    @ParameterizedTest
    @EnumSource
    void aNamedBranchHoldsTheCommitsAndALaterRunContinuesIt(Where where) {
        user.sh("git commit -q --allow-empty -m second");
        run(job(where, COMMIT).branchMode(BranchMode.named("topic/é", "HEAD~1")));
        Result again = run(job(where, "git commit -q --allow-empty -m More").branchMode(BranchMode.named("topic/é")));

        assertThat(subjects("topic/é")).isEqualTo("More,Add new,first");
        assertThat(subjects("main")).isEqualTo("second,first");
        assertThat(again.commits()).extracting(Commit::subject).containsExactly("More");
        assertThat(again.integratedInto()).isEmpty();
    }

    @Test
    void aNamedBranchThatIsCheckedOutElsewhereLandsThroughThatWorktree() {
        user.sh("git worktree add -q -b topic ../other");
        run(job(Where.LOCAL, COMMIT).branchMode(BranchMode.named("topic")));
        assertThat(user.sh("cd ../other; cat new.txt; git status --porcelain")).isEqualTo("new");
    }

    @Test
    void aCommitByTheUserDuringACurrentRunIsMergedWith() {
        assertTheUsersCommitIsMergedWith(script -> current(Where.MOUNTED, script));
    }

    @Tag("engine")
    @Test
    void aCommitByTheUserDuringARunInPlaceIsMergedWith() {
        assertTheUsersCommitIsMergedWith(script -> inPlace(Engine.DOCKER, script));
    }

    private void assertTheUsersCommitIsMergedWith(Function<String, Job.Builder> job) {
        run(meanwhile(job.apply(COMMIT), "echo u > u.txt; git add u.txt; git commit -qm Mine"));
        assertThat(subjects("main")).contains("Mine", "Add new");
        assertThat(user.sh("git status --porcelain")).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(Where.class)
    void aFailedRunKeepsItsCommitsAndFilesAndMergesNothing(Target where) {
        OutpostException failure =
                failure(ErrorCode.AGENT_FAILED, job(where, COMMIT + "; echo half > half.txt; echo broke >&2; exit 3"));
        Result result = resultOf(failure);

        assertThat(failure.message()).contains("status 3", "broke");
        assertThat(result.status()).isEqualTo(Status.FAILED);
        assertThat(subjects("main")).isEqualTo("first");
        assertThat(subjects(result.branch())).isEqualTo("Add new,first");
        assertThat(kept(result, "half.txt")).isEqualTo("half");
    }

    @Tag("engine")
    @ParameterizedTest
    @EnumSource
    void aFailedRunKeepsItsWorkOnEveryEngine(Engine engine) {
        aFailedRunKeepsItsCommitsAndFilesAndMergesNothing(engine);
    }

    @ParameterizedTest
    @EnumSource
    void uncommittedFilesLandOnlyWithAutoCommit(Where where) {
        Result saved = run(job(where, "echo a > a.txt"));
        assertThat(user.sh("ls")).isEqualTo("README.md");
        assertThat(kept(saved, "a.txt")).isEqualTo("a");

        Result landed = run(job(where, "echo a > a.txt; rm README.md")
                .brief(Brief.text("Swap them\nplease"))
                .autoCommit(true));
        assertThat(user.sh("ls")).isEqualTo("a.txt");
        assertThat(subjects("main")).isEqualTo("Swap them,first");
        assertThat(landed.recoveryRef()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"LOCAL", "MOUNTED"})
    void autoCommitLeavesOutPendingEditsThatTheAgentDidNotTouch(Where where) {
        user.sh("echo pending >> README.md");
        run(current(where, "echo a > a.txt").autoCommit(true));
        assertThat(user.sh("git show --format= --name-only; git status --porcelain"))
                .isEqualTo("a.txt\n M README.md");
    }

    @Test
    void fromADetachedHeadTheJobBranchStays() {
        user.sh("git checkout -q --detach");
        Result result = run(job(Where.LOCAL, COMMIT));
        assertThat(result.integratedInto()).isEmpty();
        assertThat(result.notes()).anySatisfy(note -> assertThat(note).contains("detached", result.branch()));
        assertThat(subjects(result.branch())).isEqualTo("Add new,first");
        assertThat(subjects("HEAD")).isEqualTo("first");
    }

    @Test
    void currentWorksOnADetachedHead() {
        assertItWorksOnADetachedHead(script -> current(Where.MOUNTED, script));
    }

    @Tag("engine")
    @Test
    void inPlaceWorksOnADetachedHead() {
        assertItWorksOnADetachedHead(script -> inPlace(Engine.DOCKER, script));
    }

    private void assertItWorksOnADetachedHead(Function<String, Job.Builder> job) {
        user.sh("git checkout -q --detach");

        run(job.apply(COMMIT));
        assertThat(subjects("HEAD")).isEqualTo("Add new,first");
        assertThat(subjects("main")).isEqualTo("first");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-x", "a..b", "HEAD", "main/sub", "a b", ""})
    void aBranchThatGitCouldNotMakeIsRefusedAtOnce(String name) {
        assertThat(failure(ErrorCode.INVALID_INPUT, job(Where.LOCAL, COMMIT).branchMode(BranchMode.named(name)))
                        .result())
                .isEmpty();
    }
}
