package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.result.ErrorCode;
import dev.outpost.support.Cli;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The user's large untracked files reach the agent, and enter the repository only if it changes them. */
class LargeFilesTest extends Scenario {
    private String original;

    @BeforeEach
    void makeALargeFile() {
        original = user.sh(
                "mkdir data; head -c 6000000 /dev/urandom > data/big; echo small > small.txt; cksum < data/big");
    }

    private int gitKilobytes() {
        return Integer.parseInt(user.sh("du -sk .git | cut -f1"));
    }

    private String sees() {
        return "test \"$(cksum < data/big)\" = '" + original + "'";
    }

    static Stream<Arguments> ways() {
        return Stream.of(
                Arguments.of(Where.MOUNTED, "--branch-mode=current"),
                Arguments.of(Where.LOCAL, "--in-place"),
                Arguments.of(Where.ISOLATED, "--include-uncommitted"));
    }

    @ParameterizedTest
    @MethodSource("ways")
    void oneThatTheAgentLeavesAloneAddsNothingToTheRepository(Target where, String mode) {
        outpost(where, mode, "--command=" + sees() + " && echo new > new.txt", "--auto-commit", "--verify=" + sees())
                .expect(0);

        assertThat(user.sh("git status --porcelain; git ls-files; ls .git | grep outpost || :"))
                .isEqualTo("?? data/\n?? small.txt\nREADME.md\nnew.txt");
        assertThat(gitKilobytes()).isLessThan(1000);
    }

    @Tag("engine")
    @ParameterizedTest
    @ValueSource(strings = {"--in-place", "--branch-mode=current"})
    void theSameHoldsInAContainer(String mode) {
        oneThatTheAgentLeavesAloneAddsNothingToTheRepository(Engine.DOCKER, mode);
    }

    @ParameterizedTest
    @CsvSource({
        "--branch-mode=current, echo agent > data/big",
        "--in-place, echo agent > data/big",
        "--in-place, rm data/big"
    })
    void oneThatTheAgentChangesIsSavedAsItWas(String mode, String change) {
        JsonNode run = local(change, mode, "--json").expect(0).json();

        assertThat(run.path("notes").toString()).contains("your pending edits (data/big)");
        assertThat(user.sh("cat data/big 2>/dev/null || :")).isEqualTo(change.startsWith("rm") ? "" : "agent");
        assertThat(user.sh("git gc -q --prune=now; git show refs/outpost/runs/"
                        + run.path("id").asString() + "/before:data/big | cksum"))
                .isEqualTo(original);
    }

    @Test
    void oneThatBothChangeIsACollision() {
        failure(ErrorCode.CONFLICT, meanwhile(current(Where.MOUNTED, "echo agent > data/big"), "echo mine > data/big"));

        assertThat(user.sh("cat data/big")).isEqualTo("mine");
    }

    @Test
    void oneThatTheAgentDeletesFromItsCopyStays() {
        run(current(Where.MOUNTED, "git clean -fdq; " + COMMIT));

        assertThat(user.sh("cksum < data/big")).isEqualTo(original);
    }

    @Test
    void aResumedRunAndALaterCheckGetItToo() {
        String first = local("echo half > half.txt; false", "--json", "--verify=" + sees())
                .expect(1)
                .json()
                .path("id")
                .asString();

        String second = new Cli(user)
                .run("run", "--resume", first, "--json", "--command=" + sees() + " && echo rest > rest.txt; false")
                .expect(1)
                .json()
                .path("id")
                .asString();
        runs().land(second);

        assertThat(user.sh("cat half.txt rest.txt")).isEqualTo("half\nrest");
        assertThat(gitKilobytes()).isLessThan(1000);
    }

    @Test
    void pendingEditsThatAnEarlierRunSavedAreNotStoredAgain() {
        user.sh("mv data/big README.md");
        run(current(Where.MOUNTED, "true"));
        int once = gitKilobytes();

        user.sh("echo more >> small.txt");
        run(current(Where.MOUNTED, "true"));

        assertThat(gitKilobytes() - once).isLessThan(1000);
        user.sh("git fsck --no-dangling");
    }
}
