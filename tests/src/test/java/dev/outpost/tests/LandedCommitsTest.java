package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.agent.shell.ShellCommand;
import dev.outpost.job.BranchMode;
import dev.outpost.job.Brief;
import dev.outpost.job.Job;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Result;
import dev.outpost.run.LandOptions;
import dev.outpost.run.Retention;
import dev.outpost.run.RunReport;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a landing goes, and as which commits: squashed, signed, with another author or a trailer. */
class LandedCommitsTest extends Scenario {
    private static final String TWO = commit("one") + "; " + commit("two");

    private Result held(Job.Builder job) {
        return run(job.brief(Brief.text("Add two files\n\nAnd nothing else.")).review(true));
    }

    @Test
    void aSquashIsOneCommitOnABranchThatHasMovedAndIsNeverMadeTwice() {
        Result run = held(job(Where.LOCAL, TWO + "; echo left > left").verify("test -e two"));
        user.sh(commit("mine"));

        Result landed = runs().land(run.id(), LandOptions.defaults().withSquash(true));
        runs().land(run.id());

        assertThat(user.sh("git log -1 --format=%H%n%B"))
                .isEqualToIgnoringWhitespace(landed.landedAs().orElseThrow() + "\nAdd two files\n\n* one\n* two");
        assertThat(branches()).isEqualTo("main=Add two files");
        runs().land(run.id(), LandOptions.defaults().withAutoCommit(true));
        assertThat(subjects("main")).isEqualTo("Add two files,Add two files,mine,first");
        assertThat(user.sh("git diff --name-only HEAD~; git status --porcelain"))
                .isEqualTo("left");

        run(Job.builder()
                .resume(run.id())
                .agent(ShellCommand.of(commit("three")))
                .review(false));
        assertThat(subjects("main")).isEqualTo("three,Add two files,Add two files,mine,first");
    }

    @Test
    void theAgentsOwnCommitsOutliveASquashUntilTheRunIsPruned() {
        Result run = held(current(Where.LOCAL, TWO + "; echo left > left"));

        cli("land", "--squash", run.id()).expect(0);

        assertThat(subjects("main") + user.sh("git status --porcelain")).isEqualTo("Add two files,first?? left");
        user.sh("git reflog expire --expire=now --all; git gc -q --prune=now");
        assertThat(subjects(run.commits().get(1).oid())).isEqualTo("two,one,first");
        runs().prune(Retention.olderThan(Duration.ZERO));
        assertThat(user.sh("git for-each-ref refs/outpost")).isEmpty();
    }

    @Test
    void anotherBranchGetsTheWorkAndNoHistoryThatItLacks() {
        user.sh("git branch old; " + commit("newer") + "; git branch next");
        Result run = held(job(Where.LOCAL, TWO).verify("test -e one"));

        cli("land", "--into=mian", run.id()).expect(2);
        assertThat(cli("land", "--into=old", run.id()).expect(4).err())
                .contains("outpost land --squash " + run.id() + " --into old");
        cli("land", "--into=old", "--squash", run.id()).expect(0);
        cli("land", "--into=next", run.id()).expect(0);

        assertThat(branches()).isEqualTo("main=newer,next=two,old=Add two files");
        assertThat(user.sh("git ls-tree --name-only old").lines()).containsExactly("README.md", "one", "two");
        assertThat(runs().report(run.id()).steps().get(0).checks())
                .extracting(RunReport.Check::passed)
                .containsExactly(true, true);
        cli("land", "--into=main", run.id()).expect(0);
        cli("land", "--into=old", "--squash", run.id()).expect(0);
        assertThat(subjects("main") + " " + subjects("old")).isEqualTo("two,one,newer,first Add two files,first");
    }

    private Job.Builder resumed(Result run, String script) {
        return Job.builder().resume(run.id()).agent(ShellCommand.of(script)).review(false);
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "echo left > left"})
    void aResumptionGoesOnWhereTheWorkWasLandedAndDoesNotRepeatASquash(String leftover) {
        user.sh("git branch side");
        Result run = held(job(Where.LOCAL, TWO + "; " + leftover));
        runs().land(run.id(), LandOptions.defaults().withInto("side").withSquash(true));

        run(resumed(run, "echo changed > one; git commit -qm change one"));

        assertThat(subjects("main") + " " + subjects("side")).isEqualTo("first change,Add two files,first");
    }

    @Test
    void theRunsOfANamedBranchCountTogetherAndAreSquashedOnceEach() {
        user.sh("git branch release; " + commit("unreleased"));
        Result first = run(job(Where.LOCAL, commit("one"))
                .branchMode(BranchMode.named("topic"))
                .maxDiff(2));
        Result second = run(resumed(first, commit("two")).protect("docs"));
        assertThat(second.notes()).isEmpty();
        assertThat(cli("diff", second.id()).out()).contains("+one", "+two");
        failure(ErrorCode.DIFF_TOO_LARGE, resumed(second, commit("three")));

        failure(
                ErrorCode.CONFLICT,
                () -> runs().land(second.id(), LandOptions.defaults().withInto("release")));
        runs().land(second.id(), LandOptions.defaults().withInto("release").withSquash(true));
        Result third = run(resumed(second, "echo changed > one; git commit -qam change"));
        runs().land(third.id(), LandOptions.defaults().withInto("release").withSquash(true));

        assertThat(subjects("release")).isEqualTo("change,one,first");
        assertThat(user.sh("git ls-tree --name-only release; git show release:one")
                        .lines())
                .containsExactly("README.md", "one", "two", "changed");
    }

    @ParameterizedTest
    @MethodSource(Where.SANDBOXES)
    void settingsNameTheAuthorAndAddATrailerWhateverTheAgentDoesToItsGit(Where where) {
        settings("author = 'Größe Agent <agent@example.com>'\nrun-trailer = true");
        String script = "git config core.hooksPath nowhere; " + commit("one")
                + "; echo > two; git add two; git commit -q --author='A <a@example.com>' -m two -m 'Refs: 7'; echo > three";

        String id = outpost(
                        where,
                        "--command=" + script,
                        "--auto-commit",
                        "--branch-mode=integrate",
                        "--verify=true",
                        "--json")
                .expect(0)
                .json()
                .path("id")
                .asString();

        assertThat(user.sh("git log -3 --format='%an <%ae> %cn %(trailers:separator=%x2c)'")
                        .lines())
                .containsExactly(
                        "Größe Agent <agent@example.com> Test User Outpost-Run: " + id,
                        "Größe Agent <agent@example.com> Test User Refs: 7,Outpost-Run: " + id,
                        "Größe Agent <agent@example.com> Test User Outpost-Run: " + id);
        assertThat(runs().get(id).commits().get(2).oid()).isEqualTo(user.sh("git rev-parse main"));
        assertThat(runs().get(id).recoveryRef()).isEmpty();
    }

    @Test
    void theCommitsOfARunThatFailedAreMarkedToo() {
        Result failed = resultOf(failure(
                ErrorCode.AGENT_FAILED,
                job(Where.MOUNTED, TWO + "; echo > left; exit 1")
                        .author("Agent", "agent@example.com")
                        .runTrailer(true)));

        runs().land(failed.id(), LandOptions.defaults().withAutoCommit(true));

        assertThat(user.sh("git log -3 --format='%an %(trailers:separator=%x2c)'")
                        .lines())
                .hasSize(3)
                .containsOnly("Agent Outpost-Run: " + failed.id());
        assertThat(user.sh("git rev-parse main~"))
                .isEqualTo(failed.commits().get(1).oid());
    }

    private void signWithAnSshKey() {
        user.sh("""
            ssh-keygen -q -t ed25519 -N '' -f ~/key
            echo "user@example.com $(cat ~/key.pub)" > ~/signers
            git config gpg.format ssh; git config user.signingKey ~/key; git config gpg.ssh.allowedSignersFile ~/signers""");
    }

    @Tag("engine")
    @Test
    void whereTheUsersGitSignsEveryLandedCommitPassesVerifyCommit() {
        signWithAnSshKey();
        Result run = held(job(Where.MOUNTED, TWO));
        Result squashed = held(job(Where.MOUNTED, commit("three") + "; " + commit("four")));
        Result unsigned = held(job(Where.MOUNTED, commit("five")));
        user.sh(commit("mine") + "; git tag mine; git config commit.gpgSign true");

        cli("land", run.id()).expect(0);
        cli("land", "--squash", squashed.id()).expect(0);

        assertThat(user.sh(
                                "for commit in $(git rev-list mine..main); do git verify-commit $commit 2>/dev/null; git log -1 --format=%s $commit; done")
                        .lines())
                .containsExactlyInAnyOrder("Add two files", "Merge branch '" + run.branch() + "'", "two", "one");
        assertThat(user.sh("git diff --stat main~^2 " + run.commits().get(1).oid() + "; git status --porcelain"))
                .isEmpty();
        cli("land", "--no-sign", unsigned.id()).expect(0);
        assertThat(user.sh("git rev-parse main^2"))
                .isEqualTo(unsigned.commits().get(0).oid());
    }

    @Tag("engine")
    @Test
    void commitsThatAreOnANamedBranchKeepTheirIdsAndAKeyThatFailsChangesNothing() {
        signWithAnSshKey();
        Result run = run(job(Where.LOCAL, TWO).branchMode(BranchMode.named("topic")));
        user.sh("mv ~/key ~/away");

        assertThat(cli("land", "--sign", run.id()).expect(1).err())
                .contains("could not be signed", "outpost land --no-sign " + run.id());
        assertThat(subjects("main")).isEqualTo("first");
        user.sh("mv ~/away ~/key");
        cli("land", "--sign", run.id()).expect(0);

        assertThat(user.sh("git verify-commit main 2>/dev/null; git rev-parse main^2"))
                .isEqualTo(user.sh("git rev-parse topic"));
    }
}
