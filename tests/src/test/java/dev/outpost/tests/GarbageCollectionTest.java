package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.job.BranchMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The user's {@code git gc --prune=now} deletes nothing that a run still needs. */
class GarbageCollectionTest extends Scenario {
    private static final String GC = "git reflog expire --expire=now --all; git gc -q --prune=now";
    private static final String MOVE = "git commit -q --allow-empty -m Mine";

    @ParameterizedTest
    @EnumSource(names = {"INTEGRATE", "CURRENT"})
    void aMergeOutlivesAGcDuringItsCheck(BranchMode.Kind mode) {
        String inRepository = "(cd " + user.repository() + "; " + GC + ")";

        run(meanwhile(
                job(Where.LOCAL, COMMIT + "; touch loose")
                        .branchMode(mode == BranchMode.Kind.CURRENT ? BranchMode.current() : BranchMode.integrate())
                        .verify(inRepository),
                MOVE));

        assertThat(subjects("main")).contains("Mine", "Add new");
        assertThat(user.sh("git fsck --no-dangling; find .git -name '*.keep'")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"integrate", "current"})
    void aGcBeforeEveryStepThatStoresOrMovesAnythingLosesNothing(String mode) {
        user.sh("echo pending >> README.md");
        String git = user.sh("command -v git");
        Tripwire.before(
                user,
                "git",
                "update-ref*|merge*|commit-tree*|pack-objects*|*read-tree*",
                "if [ \"$PWD\" = " + user.repository() + " ]; then env -i " + git + " gc -q --prune=now >&2; fi");

        local(COMMIT + "; touch loose; cd " + user.repository() + "; " + MOVE, "--verify=true", "--branch-mode=" + mode)
                .expect(0);

        assertThat(subjects("main")).contains("Mine", "Add new");
        assertThat(user.sh("git fsck --no-dangling; cat new.txt; tail -1 README.md"))
                .isEqualTo("new\npending");
    }
}
