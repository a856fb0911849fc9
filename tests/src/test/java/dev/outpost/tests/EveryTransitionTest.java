package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.job.Job;
import dev.outpost.result.CheckState;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Kills the owner just before each write of its record, which a debugger's breakpoint finds, and then finishes the job. */
class EveryTransitionTest extends Scenario {

    /** The first write is left out, since nothing exists before it. */
    static Stream<Arguments> writes() {
        return IntStream.rangeClosed(2, 9)
                .boxed()
                .map(write -> Arguments.of(write % 2 == 0 ? Where.MOUNTED : Where.ISOLATED, write));
    }

    static Stream<Arguments> theOtherPlacement() {
        return IntStream.rangeClosed(2, 9)
                .boxed()
                .map(write -> Arguments.of(write % 2 == 0 ? Where.ISOLATED : Where.MOUNTED, write));
    }

    @Tag("full")
    @ParameterizedTest
    @MethodSource("theOtherPlacement")
    void onTheOtherPlacement(Where where, int write) throws Exception {
        recoveryAndResumptionLandTheWorkOnce(where, write);
    }

    @ParameterizedTest
    @MethodSource("writes")
    void recoveryAndResumptionLandTheWorkOnce(Where where, int write) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                "run",
                "--branch-mode=integrate",
                "--verify=test -e new.txt",
                "--command=test -e new.txt || { " + COMMIT + "; }; echo half > half.txt"));
        command.addAll(where.flags());
        assertThat(RecordWrites.killBefore(user, write, command))
                .as("the owner got that far")
                .isTrue();

        Result run = runs().recover(runs().needingRecovery().get(0).id());
        if (write > 4) {
            assertThat(kept(run, "half.txt") + kept(run, "new.txt")).isEqualTo("halfnew");
        }
        if (run.status() != Status.SUCCEEDED) {
            assertThat(subjects("main")).isEqualTo("first");
            run = run(Job.builder().resume(run.id()));
        }

        assertThat(run.check()).isEqualTo(CheckState.PASSED);
        assertThat(subjects("main")).isEqualTo("Add new,first");
        assertThat(user.sh("git fsck --no-dangling; git status --porcelain")).isEmpty();
    }
}
