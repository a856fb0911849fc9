package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.agent.shell.ShellCommand;
import dev.outpost.job.BranchMode;
import dev.outpost.job.Job;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.run.LandOptions;
import dev.outpost.run.PushOptions;
import dev.outpost.support.Cli;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Pushes to a bare repository beside the user's. */
class PushTest extends Scenario {
    @BeforeEach
    void addRemote() {
        user.sh("git init -q --bare ../remote; git remote add origin ../remote; git push -qu origin main");
    }

    private String remote() {
        return user.sh("git -C ../remote for-each-ref --format='%(refname:short)=%(subject)'")
                .replaceAll("job-\\w+", "job")
                .replace('\n', ',');
    }

    private Job.Builder resumed(Result run, String script) {
        return Job.builder().resume(run.id()).agent(ShellCommand.of(script));
    }

    @ParameterizedTest
    @MethodSource(Where.SANDBOXES)
    void theWorkGoesToABranchOfItsOwnWithoutTheUsersPendingFilesOrTags(Where where) {
        user.sh("echo mine > untracked; git tag -am tag v1; git config push.followTags true");
        String before = checkout();

        Cli.Outcome run = outpost(
                        where,
                        "--command=cat > brief; git add -A; git commit -qm brief; test -z \"$(git remote)\"",
                        "--push",
                        "the brief")
                .expect(0);

        assertThat(run.out())
                .containsPattern("1 commit pushed to origin/outpost/job-\\w+\\.")
                .doesNotContain("did not land");
        assertThat(remote()).isEqualTo("main=first,outpost/job=brief");
        assertThat(user.sh("git ls-tree --name-only "
                                + runs().get("last").pushedTo().orElseThrow())
                        .lines())
                .containsExactly("README.md", "brief");
        assertThat(checkout()).isEqualTo(before);
    }

    @Test
    void aResumptionUpdatesTheSameBranchAndMayReplaceOnlyItsOwnCommits() {
        Result first = run(job(Where.LOCAL, commit("one")).push(true));
        Result second = run(resumed(first, "git commit -q --amend -m amended"));
        assertThat(second.pushedTo()).isEqualTo(first.pushedTo());
        assertThat(remote()).isEqualTo("main=first,outpost/job=amended");

        user.sh("git clone -qb " + first.branch() + " ../remote ../other; cd ../other; " + commit("theirs")
                + "; git push -q");
        runs().push(second.id());
        // A fetch would satisfy a lease that goes by the remote-tracking branch.
        user.sh("git fetch -q");
        OutpostException rejected = failure(ErrorCode.PUSH_REJECTED, resumed(second, commit("two")));

        assertThat(remote()).isEqualTo("main=first,outpost/job=theirs");
        assertThat(kept(resultOf(rejected), "two")).isEqualTo("two");
        String remedy = rejected.advice().forCommandLine();
        user.sh(remedy.substring(remedy.indexOf("git switch")));
        assertThat(runs().push(resultOf(rejected).id()).status()).isEqualTo(Status.SUCCEEDED);
        assertThat(user.sh("git ls-tree --name-only " + first.pushedTo().orElseThrow())
                        .lines())
                .contains("one", "two", "theirs");
    }

    @Test
    void aRefusalByTheRemoteKeepsTheWorkAndSaysWhy() {
        user.sh(
                "printf '#!/bin/sh\\ncase $1 in */job-*) echo Use a better name; exit 1; esac' > ../remote/hooks/update; chmod +x ../remote/hooks/update");

        Cli.Outcome run = local(COMMIT, "--push=origin").expect(4);

        assertThat(run.err()).contains("remote: Use a better name", "outpost push --to BRANCH");
        assertThat(branches()).isEqualTo("main=first,outpost/job=Add new");
        assertThat(cli("push", "--to=better", "last").expect(0).out()).contains("pushed to origin/better");
        cli("run", "--resume=last", "--command=" + commit("more")).expect(0);
        assertThat(remote()).isEqualTo("better=more,main=first");
    }

    @Test
    void amendedCommitsReplaceNothingOnABranchThatTheUserNamed() {
        Result first = run(job(Where.LOCAL, commit("one")).review(true));
        runs().push(first.id(), PushOptions.defaults().withBranch("main"));

        failure(
                ErrorCode.PUSH_REJECTED,
                resumed(first, "git commit -q --amend -m amended").review(false).push(true));

        assertThat(remote()).isEqualTo("main=one");
    }

    @Test
    void theUsersPendingFilesThatTheAgentCommittedAreShownAndDoNotLeaveUnasked() {
        user.sh("echo private > notes; echo private > other");
        Result held = run(current(Where.LOCAL, "git add notes; " + COMMIT).review(true));

        assertThat(cli("diff", held.id()).out())
                .contains("b/notes", "b/new.txt")
                .doesNotContain("b/other");
        assertThat(cli("push", held.id()).expect(4).err()).contains("were not pushed: notes.");
        assertThat(remote()).isEqualTo("main=first");
        assertThat(cli("push", "--force", held.id()).expect(0).out()).contains("files that you had not committed");
    }

    @Test
    void aRemoteThatIsOutOfReachFailsTheRunAndShowsNoLogin() {
        user.sh("git remote set-url origin http://me:a-password@127.0.0.1:1/team/shop");

        Cli.Outcome run = local(COMMIT, "--push", "--branch=topic").expect(3);

        assertThat(run.err())
                .contains("The push to origin failed", "outpost push")
                .doesNotContain("a-password");
        assertThat(runs().get("last").awaitsPush()).isTrue();
        user.sh("git remote set-url origin ../remote");
        assertThat(runs().push("last").status()).isEqualTo(Status.SUCCEEDED);
        assertThat(remote()).isEqualTo("main=first,topic=Add new");
    }

    @Test
    void everyGateStandsBeforeAPush() {
        Result held = run(job(Where.LOCAL, commit("held")).push(true).review(true));
        Result failed = resultOf(failure(
                ErrorCode.CHECK_FAILED,
                job(Where.LOCAL, commit("failed")).verify("false").push(true)));
        Result leaked = resultOf(failure(
                ErrorCode.SECRET_FOUND,
                job(Where.LOCAL, "echo $API_TOKEN > leak; git add leak; git commit -qm leak")
                        .env("API_TOKEN", "a-secret-of-some-length")
                        .branchMode(BranchMode.named("topic"))));
        runs().land(leaked.id(), LandOptions.defaults().withForce(true));

        failure(ErrorCode.CHECK_FAILED, () -> runs().push(failed.id()));
        failure(ErrorCode.SECRET_FOUND, () -> runs().push(leaked.id()));
        assertThat(remote()).isEqualTo("main=first");

        assertThat(runs().push(held.id()).status()).isEqualTo(Status.SUCCEEDED);
        assertThat(runs().push(failed.id(), PushOptions.defaults().withNoVerify(true))
                        .notes())
                .contains("It was pushed with --no-verify, without passing its check.");
        assertThat(remote().split(",", -1))
                .containsExactlyInAnyOrder("main=first", "outpost/job=held", "outpost/job=failed");
    }

    @Test
    void whatCouldNotBePushedIsRefusedBeforeTheAgentStarts() {
        assertThat(local(COMMIT, "--push=orign").expect(2).err()).contains("no remote orign", "origin");
        assertThat(local(COMMIT, "--push", "origin").expect(2).err()).contains("--push=origin");
        assertThat(local(COMMIT, "--push", "--branch-mode=current").expect(2).err())
                .contains("a branch of its own");
        assertThat(local(COMMIT, "--pr").expect(2).err()).contains("no repository on a server");
        user.sh("git remote set-url origin https://git.example.com/team/shop");
        assertThat(local(COMMIT, "--pr").expect(2).err()).contains("--forge gitea=https://git.example.com");
        assertThat(local(COMMIT, "--pr", "--forge=gitea").expect(3).err()).contains("GITEA_TOKEN");

        assertThat(runs().list()).isEmpty();
    }

    @Test
    void eachBriefOfABatchGetsItsOwnBranchAndIsNotRunAgain() {
        user.sh("echo a > ../a; echo b > ../b");
        String[] batch = {
            "batch",
            "--name=day",
            "--push",
            "--sandbox=local",
            "--command=read name; echo > $name; git add $name; git commit -qm $name",
            "../a",
            "../b"
        };

        assertThat(cli(batch).expect(0).out()).contains("Pushed: 2");
        cli(batch).expect(0);

        assertThat(remote().split(",", -1)).containsExactlyInAnyOrder("main=first", "outpost/job=a", "outpost/job=b");
        assertThat(subjects("main")).isEqualTo("first");
    }

    @Tag("engine")
    @Test
    void lfsContentGoesAlongAndCommitsOfASubmoduleMustGoFirst() {
        user.sh("""
            git lfs install --skip-repo; git lfs track '*.bin'; git remote set-url origin "file://$PWD/../remote"
            git init -q ../inner; git -C ../inner commit -q --allow-empty -m inner; git submodule -q add "$PWD/../inner" inner
            git add .; git commit -qm more""");

        run(job(Where.LOCAL, "echo content > big.bin; git add big.bin; git commit -qm big")
                .push(true));
        OutpostException inner = failure(
                ErrorCode.PUSH_REJECTED,
                job(Where.LOCAL, "(cd inner; " + COMMIT + "); git commit -qam inner")
                        .push(true));

        assertThat(user.sh("cat ../remote/lfs/objects/*/*/*")).isEqualTo("content");
        user.sh(inner.advice().forCommandLine().replaceFirst("(?s).*(git -C .*)\n.*", "$1"));
        assertThat(runs().push(resultOf(inner).id()).pushedTo()).isPresent();
    }
}
