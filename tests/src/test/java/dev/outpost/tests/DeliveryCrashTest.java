package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.FileTrees;
import dev.outpost.job.Brief;
import dev.outpost.result.Status;
import dev.outpost.support.Cli;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kills a landing or a push before each write of its record, and as it starts each program that changes something. */
@Tag("engine")
class DeliveryCrashTest extends Scenario {
    private static final String TWO = commit("one") + "; " + commit("two");

    private int rounds;

    /** Each round has new work, and dies one step later. */
    private void atEveryStep(
            Supplier<List<String>> prepare, Consumer<List<String>> finish, String... programsAndPatterns)
            throws Exception {
        boolean killed = true;
        for (int write = 1; killed; write++) {
            List<String> command = prepare.get();
            killed = RecordWrites.killBefore(user, write, command);
            finish.accept(command);
            assertThat(killed || write > 2)
                    .as("it writes its record several times")
                    .isTrue();
        }
        String path = user.environment().get("PATH");
        for (String step : programsAndPatterns) {
            List<String> command = prepare.get();
            Tripwire.set(user, step.split(" ", 2)[0], step.split(" ", 2)[1], 1, true);
            new Cli(user).inChild().run(command.toArray(String[]::new)).expect(137);
            user.environment().put("PATH", path);
            finish.accept(command);
            FileTrees.delete(user.directory().resolve("tripwire"));
        }
    }

    private String held() {
        rounds++;
        return run(job(Where.LOCAL, "mkdir " + rounds + "; cd " + rounds + "; " + TWO)
                        .brief(Brief.text("Round " + rounds))
                        .verify("true")
                        .review(true))
                .id();
    }

    private void recoverAndRepeat(List<String> command) {
        cli("recover", "--all").expect(0);
        cli(command.toArray(String[]::new)).expect(0);
    }

    @Test
    void aSquashedAndSignedLandingOnABranchThatHasMovedHappensOnce() throws Exception {
        user.sh("ssh-keygen -q -t ed25519 -N '' -f ~/key; git config gpg.format ssh; git config user.signingKey ~/key");

        atEveryStep(
                () -> {
                    String id = held();
                    user.sh("git commit -q --allow-empty -m mine");
                    return List.of("land", "--squash", "--sign", id);
                },
                command -> {
                    recoverAndRepeat(command);
                    assertThat(subjects("main"))
                            .startsWith("Round " + rounds + ",mine,")
                            .containsOnlyOnce("Round " + rounds + ",");
                    assertThat(user.sh("cat " + rounds
                                    + "/*; git status --porcelain; git cat-file commit main | grep -c ^gpgsig"))
                            .isEqualTo("one\ntwo\n1");
                    assertThat(branches()).isEqualTo("main=Round " + rounds);
                },
                "git merge-tree*",
                "git update-ref*",
                "git merge\\ *");
    }

    @Test
    void aPlainLandingHappensOnce() throws Exception {
        atEveryStep(
                () -> List.of("land", held()),
                command -> {
                    recoverAndRepeat(command);
                    assertThat(subjects("main")).isEqualTo("two,one,".repeat(rounds) + "first");
                    assertThat(branches()).isEqualTo("main=two");
                },
                "git merge\\ *",
                "git update-ref*");
    }

    @Test
    void aPushOpensOneBranchAndOnePullRequest() throws Exception {
        try (ForgeStandIn forge = new ForgeStandIn(user)) {
            atEveryStep(
                    () -> List.of("push", "--pr", "--forge=github", held()),
                    command -> {
                        recoverAndRepeat(command);
                        assertDeliveredOnce(forge);
                    },
                    "git push*",
                    "gh *POST*");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRunThatDiesOnItsWayToAPullRequestGetsThereAfterARestart(boolean named) throws Exception {
        try (ForgeStandIn forge = new ForgeStandIn(user)) {
            atEveryStep(
                    () -> List.of(
                            "run",
                            "--sandbox=local",
                            "--pr",
                            "--forge=github",
                            "--command=test -e two || { " + TWO + "; }",
                            named ? "--branch=topic-" + ++rounds : "--name=round-" + ++rounds),
                    command -> {
                        cli("recover", "--all").expect(0);
                        if (runs().list().isEmpty()) {
                            cli(command.toArray(String[]::new)).expect(0);
                        } else if (runs().get("last").status() != Status.SUCCEEDED) {
                            cli("run", "--resume=last").expect(0);
                        }
                        assertDeliveredOnce(forge);
                    },
                    "git push*",
                    "gh *POST*");
        }
    }

    private void assertDeliveredOnce(ForgeStandIn forge) {
        assertThat(forge.requests()).hasSize(rounds);
        assertThat(user.sh("git -C ../remote branch").lines()).hasSize(rounds + 1);
        assertThat(user.sh("git -C ../remote log --format=%s "
                        + forge.requests().get(rounds - 1).at("/head/ref").asString()))
                .isEqualTo("two\none\nfirst");
        assertThat(runs().get("last").pullRequest()).contains(forge.site() + "/team/shop/pull/" + rounds);
        assertThat(subjects("main")).isEqualTo("first");
    }
}
