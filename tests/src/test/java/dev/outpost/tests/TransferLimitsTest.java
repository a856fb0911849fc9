package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.agent.claude.ClaudeCode;
import dev.outpost.io.FileTrees;
import dev.outpost.job.Brief;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.Run;
import dev.outpost.support.Cli;
import dev.outpost.support.StandIn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What comes back from a sandbox is bounded in size and in time, and the user is never left waiting in silence. */
class TransferLimitsTest extends Scenario {
    /** Git in the sandbox waits for a filter that never answers, until the file {@code .git/go} exists. */
    private static final String STALL = COMMIT + """
            ; git config filter.stall.clean 'test -e .git/go && exec cat; exec sleep 600'
            echo 'half.txt filter=stall' > .git/info/attributes; echo half > half.txt
            """;

    private Cli.Started start(Cli cli, String... flags) {
        List<String> command = new ArrayList<>(List.of("run", "--sandbox=local", "--branch-mode=integrate"));
        command.addAll(List.of(flags));
        return cli.start(command.toArray(String[]::new));
    }

    private void recoverAfterTheStall() {
        String id = runs().list().get(0).id();
        user.sh("touch ../state/workspaces/" + id + "/tree/.git/go");
        assertThat(kept(runs().recover(id), "half.txt")).isEqualTo("half");
    }

    @ParameterizedTest
    @MethodSource(Where.SANDBOXES)
    void workPastTheLimitWaitsForARecoveryWithAHigherOne(Where where) {
        user.environment().put("OUTPOST_TRANSFER_LIMIT", "1m");
        OutpostException failure = failure(
                ErrorCode.TRANSFER_FAILED,
                job(where, "head -c 3000000 /dev/urandom > big; git add big; git commit -qm Big"));
        String id = resultOf(failure).id();
        assertThat(failure.getMessage()).contains("More than 1 MB", "OUTPOST_TRANSFER_LIMIT");
        assertThat(Integer.parseInt(user.sh("du -sk .git | cut -f1"))).isLessThan(1000);

        user.environment().put("OUTPOST_TRANSFER_LIMIT", "10 MB");
        Cli.Outcome recovery = new Cli(user).run("recover", id).expect(0);

        assertThat(recovery.err()).contains("fetching the work");
        assertThat(recovery.out()).contains("outpost land " + id).doesNotContain("Error", "outpost recover");
        assertThat(new Cli(user).run("show", id).out()).doesNotContain("outpost recover");
        runs().land(id);
        assertThat(user.repository().resolve("big")).hasSize(3_000_000);
    }

    /** It is in the engine tier because the lab installs Git LFS on the host. */
    @Tag("engine")
    @Test
    void lfsContentCountsTowardsTheLimit() {
        user.sh("git lfs install; git lfs track '*.bin'; git add .; git commit -qm lfs");
        user.environment().put("OUTPOST_TRANSFER_LIMIT", "1m");
        String id = resultOf(failure(
                        ErrorCode.TRANSFER_FAILED,
                        job(Where.ISOLATED, "head -c 3000000 /dev/urandom > a.bin; git add a.bin; git commit -qm Big")))
                .id();

        user.environment().remove("OUTPOST_TRANSFER_LIMIT");
        runs().recover(id);
        runs().land(id);

        assertThat(user.repository().resolve("a.bin")).hasSize(3_000_000);
    }

    @Test
    void aConversationPastTheLimitIsLeftOutAndTheWorkLands() {
        user.environment().putAll(Map.of("OUTPOST_TRANSFER_LIMIT", "1m", "ANTHROPIC_API_KEY", "fake-key-1234"));
        FileTrees.write(user.directory().resolve("bin/claude"), """
                #!/bin/sh
                [ "$1" != --version ] || exit 0
                id=0e9c3a52-6f0b-4c57-9a55-3f1f0d3f8a11
                echo '{"type":"system","subtype":"init","session_id":"'$id'"}'
                read -r brief
                mkdir -p ~/.claude/projects/p; head -c 3000000 /dev/zero > ~/.claude/projects/p/$id.jsonl
                %s
                echo '{"type":"result","subtype":"success","result":"Done.","num_turns":1}'
                """.formatted(COMMIT));

        Result run = run(job(Where.LOCAL, "")
                .sandboxProvider(StandIn.REMOTE)
                .agent(ClaudeCode.create())
                .brief(Brief.text("Work."))
                .env("PATH", user.sh("chmod +x ../bin/claude; cd ../bin; echo $PWD:$PATH")));

        assertThat(run.notes()).anyMatch(note -> note.contains("More than 1 MB"));
        assertThat(subjects("main")).isEqualTo("Add new,first");
        assertThat(Integer.parseInt(user.sh("du -sk ../state/runs | cut -f1"))).isLessThan(1000);
    }

    @Test
    void aCachePastTheLimitIsLeftOutAndTheWorkLands() {
        user.environment().put("OUTPOST_TRANSFER_LIMIT", "1m");

        // A container keeps its cache in a volume, so nothing of it comes back.
        Cli.Outcome run = new Cli(user)
                .run(
                        "run",
                        "--sandbox=" + StandIn.REMOTE.name(),
                        "--cache=big:~/big",
                        "--command=" + COMMIT + "; mkdir -p ~/big; head -c 3000000 /dev/urandom > ~/big/x")
                .expect(0);

        assertThat(run.out()).contains("Later runs will not get what this one downloaded. More than 1 MB");
    }

    @Test
    void aLimitThatIsNoSizeIsRefusedBeforeTheAgentWorks() {
        user.environment().put("OUTPOST_TRANSFER_LIMIT", "lots");

        assertThat(local("touch ~/ran").expect(2).err()).contains("OUTPOST_TRANSFER_LIMIT is not a size");
        assertThat(user.home().resolve("ran")).doesNotExist();
    }

    @Test
    void ctrlCEndsATransferThatStandsStillAndSaysWhereTheWorkIs() {
        try (Cli.Started owner = start(new Cli(user), "--command=" + STALL)) {
            owner.awaitErr("fetching the work");
            owner.signal("INT");

            assertThat(owner.await().expect(130).err())
                    .containsSubsequence("Still saving the work", "/tree", "stood still", "outpost recover");
        }
        recoverAfterTheStall();
    }

    @Tag("full")
    @Test
    void theTimeLimitEndsItToo() {
        try (Cli.Started owner = start(new Cli(user), "--command=" + STALL, "--timeout=5s")) {
            assertThat(owner.await().expect(124).err()).contains("stood still");
        }
        recoverAfterTheStall();
    }

    @Tag("full")
    @Test
    void aGitThatWorksInSilenceIsWaitedFor() {
        String busy = "git config filter.stall.clean 'timeout 25 sh -c \"while :; do :; done\"; touch .git/go; cat'";
        try (Cli.Started owner = start(
                new Cli(user),
                "--command=" + STALL + busy.replace("'timeout", "'test -e .git/go || timeout")
                        + "; echo ready$((1+1)); sleep 600")) {
            owner.awaitErr("ready2");
            owner.signal("INT");
            owner.await().expect(130);
        }
        assertThat(kept(runs().list().get(0), "half.txt")).isEqualTo("half");
    }

    @Test
    void onATerminalASecondCtrlCLeavesTheRunForRecovery() {
        try (Cli.Started owner = start(
                new Cli(user).jvm("-Doutpost.terminal=true"),
                "--command=" + STALL + "echo ready$((1+1)) >&2; sleep 600")) {
            owner.awaitErr("ready2");
            owner.signal("INT");
            owner.awaitErr("Press Ctrl-C again");
            owner.signal("INT");

            assertThat(owner.await().expect(130).err())
                    .contains("outpost recover " + runs().list().get(0).id());
        }
        recoverAfterTheStall();
    }

    @Test
    void aCancelledRunSaysWhereItsWorkIsBeforeItCleansUp() {
        Run run = startUntilReady(job(Where.MOUNTED, COMMIT + "; echo ready; sleep 600"));
        run.cancel();
        failure(ErrorCode.CANCELLED, run::await);

        assertThat(new Cli(user).run("logs", run.id()).out())
                .contains("The work is saved in refs/outpost/runs/" + run.id() + "/work.");
    }
}
