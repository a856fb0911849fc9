package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.agent.shell.ShellCommand;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Threads;
import dev.outpost.job.BranchMode;
import dev.outpost.job.Brief;
import dev.outpost.job.Job;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.run.Retention;
import dev.outpost.run.RunFilter;
import dev.outpost.support.Cli;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Work that is held, sent back, landed or discarded. */
class ReviewTest extends Scenario {
    private Result held(String script) {
        return run(job(Where.LOCAL, script).review(true));
    }

    private Result sendBack(Result run, String script) {
        return run(Job.builder().resume(run.id()).agent(ShellCommand.of(script)));
    }

    @ParameterizedTest
    @MethodSource(Where.SANDBOXES)
    void aHeldRunHasNoSandboxMovesNothingAndLandsTheCommitThatWasShown(Where where) {
        String before = checkout();
        Result run = run(job(where, COMMIT + "; echo loose > loose")
                .verify("test -e new.txt")
                .review(true));

        assertThat(run.status()).isEqualTo(Status.HELD);
        assertThat(sandboxes()).isEmpty();
        assertThat(checkout()).isEqualTo(before);
        assertThat(cli("diff", run.id()).out()).contains("+new").doesNotContain("loose");
        assertThat(runs().list(RunFilter.all().withStatuses(List.of(Status.HELD))))
                .hasSize(1);
        assertThat(runs().prunable(Retention.olderThan(Duration.ZERO))).isEmpty();

        user.sh("git switch -q " + run.branch() + "; " + commit("later") + "; git switch -q main");
        Result landed = runs().land(run.id());

        assertThat(landed.status()).isEqualTo(Status.SUCCEEDED);
        assertThat(user.sh("git rev-parse main")).isEqualTo(run.commits().get(0).oid());
        assertThat(runs().report(run.id()).steps().get(0).checks()).hasSize(1);
        assertThat(landed.notes()).anyMatch(note -> note.contains("has later commits"));
        assertThat(branches()).isEqualTo("main=Add new,outpost/job=later");
    }

    @Test
    void inTheCurrentModeTheFilesReachTheCheckoutOnlyWithTheLanding() {
        user.sh("echo mine > mine");
        String before = checkout();
        String id = local("cat mine > theirs", "--review", "--json")
                .expect(0)
                .json()
                .path("id")
                .asString();

        assertThat(checkout()).isEqualTo(before);
        assertThat(cli("wait", id).expect(0).out()).contains("is held", "outpost land " + id, "outpost discard " + id);
        assertThat(cli("diff", id).out()).contains("b/theirs").doesNotContain("b/mine");

        cli("land", id).expect(0);
        assertThat(user.sh("git status --porcelain")).isEqualTo("?? mine\n?? theirs");
        assertThat(cli("discard", id).expect(2).err()).contains("is in your checkout already");
    }

    @Test
    void workThatIsSentBackIsHeldAgainAndTheEarlierRunNoLongerLands() {
        Result first = held(commit("one"));
        Result second = sendBack(first, "git commit -q --amend -m amended; " + commit("two"));

        assertThat(second.status()).isEqualTo(Status.HELD);
        assertThat(runs().get(first.id()).status()).isEqualTo(Status.SUCCEEDED);
        assertThat(cli("diff", second.id()).out()).contains("+one", "+two");
        assertThat(cli("diff", "--step", "--stat", second.id()).out())
                .contains("two | 1 +")
                .doesNotContain("one");
        failure(ErrorCode.INVALID_INPUT, () -> runs().land(first.id()));
        failure(ErrorCode.INVALID_INPUT, () -> sendBack(first, commit("three")));

        runs().land(second.id());
        assertThat(subjects("main")).isEqualTo("two,amended,first");
        assertThat(branches()).isEqualTo("main=two");

        Result third = sendBack(second, commit("three"));
        assertThat(cli("diff", third.id()).out()).doesNotContain("+one");
        assertThat(cli("diff", "--chain", third.id()).out()).containsSubsequence("+one", "+two", "+three");
    }

    @Test
    void twoHeldRunsThatPassAloneAndFailTogetherNeverBothLand() {
        List<Result> both = Stream.of("a", "b")
                .map(file -> run(job(Where.MOUNTED, commit(file))
                        .verify("! test -e a -a -e b")
                        .review(true)))
                .toList();

        List<CompletableFuture<Cli.Outcome>> landings = both.stream()
                .map(run -> Threads.call("land", () -> cli("land", run.id())))
                .toList();

        assertThat(landings.stream().map(landing -> Threads.join(landing).status()))
                .containsExactlyInAnyOrder(0, 1);
        assertThat(subjects("main")).isIn("a,first", "b,first");
        Result left =
                runs().list(RunFilter.all().withStatuses(List.of(Status.HELD))).get(0);
        assertThat(cli("show", left.id()).out())
                .containsSubsequence("` on ", "passed", "` on ", "failed with status 1");

        Result mended = sendBack(left, "git rm -q a b; " + commit("c"));
        assertThat(cli("diff", "--step", mended.id()).out()).contains("-a", "-b", "+c");
        runs().land(mended.id());
        assertThat(user.sh("ls")).isEqualTo("README.md\nc");
    }

    @Test
    void discardingRemovesTheBranchesOfAChainAndKeepsTheWorkUntilItIsPruned() {
        Result first = held(commit("one"));
        Result second = sendBack(first, commit("two"));

        assertThat(cli("discard", second.id()).expect(0).out()).contains("discarded", "Until it is pruned");
        cli("discard", second.id()).expect(0);

        assertThat(branches()).isEqualTo("main=first");
        assertThat(runs().list()).extracting(Result::status).containsOnly(Status.DISCARDED);
        user.sh("git gc -q --prune=now");
        assertThat(cli("diff", second.id()).out()).contains("+one", "+two");
        assertThat(runs().prunable(Retention.olderThan(Duration.ZERO))).hasSize(2);

        assertThat(runs().land(second.id()).status()).isEqualTo(Status.SUCCEEDED);
        assertThat(subjects("main")).isEqualTo("two,one,first");
        failure(ErrorCode.INVALID_INPUT, () -> runs().discard(second.id()));
    }

    @Test
    void discardingTakesARunOffItsNamedBranchAndDeletesOnlyABranchThatItMade() {
        user.sh("git branch mine");
        Result onMine = run(job(Where.LOCAL, commit("one")).branchMode(BranchMode.named("mine")));
        Result made = run(job(Where.LOCAL, commit("two")).branchMode(BranchMode.named("topic")));
        Result onTop = run(job(Where.LOCAL, commit("three")).branchMode(BranchMode.named("topic")));

        failure(ErrorCode.CONFLICT, () -> runs().discard(made.id()));
        runs().discard(onTop.id());
        assertThat(branches()).isEqualTo("main=first,mine=one,topic=two");
        runs().discard(made.id());
        runs().discard(onMine.id());

        assertThat(branches()).isEqualTo("main=first,mine=first");
        user.sh("git reflog expire --expire=now --all; git gc -q --prune=now");
        assertThat(kept(runs().get(onTop.id()), "three")).isEqualTo("three");
    }

    @Test
    void discardingAResumptionLeavesWhatTheEarlierRunHasSinceLanded() {
        Result first = run(job(Where.LOCAL, commit("one"))
                .branchMode(BranchMode.named("topic"))
                .review(true));
        Result failed = resultOf(failure(ErrorCode.AGENT_FAILED, () -> sendBack(first, "exit 1")));
        runs().land(first.id());

        runs().discard(failed.id());

        assertThat(branches()).isEqualTo("main=first,topic=one");
    }

    @Test
    void aBatchIsHeldAndThenLandedOrDiscardedByItsName() {
        user.sh("mkdir ../b; for name in a b c d; do echo $name > ../b/$name; done");
        String[] batch = {
            "batch",
            "--name=day",
            "--review",
            "--sandbox=local",
            "--parallel=2",
            "--verify=! test -e a -a -e b",
            "--command=read name; echo > $name; git add $name; git commit -qm $name",
            "../b/a",
            "../b/b",
            "../b/c",
            "../b/d"
        };
        assertThat(cli(batch).expect(0).out()).contains("Held for review: 4", "outpost land day");
        assertThat(subjects("main")).isEqualTo("first");
        List<Result> held = user.outpost().groups().get("day").members().stream()
                .map(member -> member.run().orElseThrow())
                .toList();
        runs().discard(held.get(2).id());
        sendBack(held.get(3), commit("more"));

        Cli.Outcome landing = cli("land", "day").expect(1);

        assertThat(landing.out()).contains("Landed: 2", "Discarded: 1", "Held for review: 1");
        assertThat(landing.err())
                .contains(
                        "1 of 3 runs could not be landed",
                        "Run " + held.get(1).id() + " (../b/b): On the merge with main");
        assertThat(user.sh("ls").lines()).containsExactly("README.md", "a", "d", "more");

        assertThat(cli("discard", "day").expect(0).out()).contains("succeeded", "Landed: 2", "Discarded: 2");
        cli("batch", "--name=day", "--retry-failed").expect(0);
        assertThat(runs().list()).hasSize(5);
        assertThat(user.sh("git branch")).isEqualTo("* main");
    }

    @Test
    void landingACandidateMakesItTheWinnerAndDiscardsTheOthers() {
        String[] call = {
            "speculate",
            "--name=race",
            "--sandbox=local",
            "--verify=true",
            "--score=ls | wc -l",
            "--json",
            "--command=" + commit("one"),
            "--command=" + commit("two") + "; " + commit("three")
        };
        JsonNode race = cli(Stream.concat(Stream.of(call), Stream.of("--review", "--integrate"))
                        .toArray(String[]::new))
                .expect(0)
                .json();
        assertThat(race.at("/winner/status").asString()).isEqualTo("held");
        assertThat(subjects("main")).isEqualTo("first");
        String loser = race.at("/candidates/0/id").asString();

        runs().land(loser);

        JsonNode again = cli(Stream.concat(Stream.of(call), Stream.of("--integrate"))
                        .toArray(String[]::new))
                .expect(0)
                .json();
        assertThat(again.at("/winner/id").asString()).isEqualTo(loser);
        assertThat(again.at("/candidates/1/verdict").asString()).isEqualTo("discarded");
        assertThat(branches()).isEqualTo("main=one");
    }

    @Test
    void showGivesTheWholeBriefEveryCheckAndTheEarlierRuns() {
        String secret = "a-secret-of-some-length";
        Result first = run(job(
                        Where.LOCAL,
                        "if test -e one; then " + commit("two") + "; else " + commit("one")
                                + "; fi; echo 'Thanks @all, fixes #1'")
                .brief(Brief.text("Add files.\nThe second line."))
                .env("API_TOKEN", secret)
                .verify("echo looking with $API_TOKEN; test -e two")
                .retries(1)
                .review(true));
        Result second = run(Job.builder()
                .resume(first.id())
                .env("API_TOKEN", secret)
                .brief(Brief.text("One more."))
                .agent(ShellCommand.of(commit("three"))));

        assertThat(cli("show", second.id()).out())
                .containsSubsequence(
                        "Earlier run " + first.id(),
                        "The second line.",
                        "Thanks @all",
                        "failed with status 1",
                        "passed",
                        "All 2 runs",
                        "Brief: One more.",
                        "on " + second.commits().get(2).oid().substring(0, 10) + " passed",
                        "| looking with ***");
        JsonNode shown = cli("show", "--json", second.id()).json();
        assertThat(shown.at("/earlier/0/checks/0/commit").asString())
                .isEqualTo(first.commits().get(0).oid());
        assertThat(shown.at("/earlier/0/checks/0/output").asString()).isEqualTo("looking with ***");
        assertThat(cli("show", "--markdown", second.id()).out())
                .containsSubsequence(
                        "## Brief",
                        "The second line.",
                        "Thanks @",
                        "## Sent back with",
                        "One more.",
                        " one\n",
                        " three\n",
                        "has passed its check")
                .doesNotContain("@all", "#1", secret)
                .containsOnlyOnce(" one\n");
    }

    @Test
    void whatCannotBeHeldIsRefusedBeforeAnythingRuns() {
        assertThat(local(COMMIT, "--review", "--in-place").expect(2).err()).contains("no review");
        failure(ErrorCode.UNSUPPORTED, inPlace(Where.LOCAL, COMMIT).review(true));
        failure(
                ErrorCode.UNSUPPORTED,
                () -> user.outpost()
                        .open(job(Where.LOCAL, COMMIT).review(true).build().options())
                        .close());

        assertThat(runs().list()).isEmpty();
    }

    @Test
    void onATerminalTheDiffHasColoursGoesToThePagerAndKeepsEscapesAsText() {
        Result run = held("printf 'new\\033]0;title\\007\\n' > README.md; git commit -qam Change");
        user.sh("git config core.pager 'cat > " + user.home() + "/paged'");
        user.environment().put("TERM", "xterm");
        new Cli(user).install();

        user.sh("script -qec 'outpost diff " + run.id() + "' /dev/null </dev/null");

        assertThat(FileTrees.readIfPresent(user.home().resolve("paged")))
                .contains("\033[31m-one\033[m", "\033[32m+new\\u001b]0;title\\u0007\033[m");
    }
}
