package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.event.Phase;
import dev.outpost.job.BranchMode;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.run.Run;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LandingTest extends Scenario {
    private static final String EDIT = "sed -i s/two/agent/ README.md; git commit -qam Edit";

    @Test
    void aCommitAndAnEditByTheUserAreMergedWithAndKept() {
        run(meanwhile(job(Where.LOCAL, COMMIT), "git commit -q --allow-empty -m Mine; echo edit >> README.md"));
        assertThat(user.sh("git log -1 --format=%p").split(" ")).hasSize(2);
        assertThat(user.sh("cat new.txt; git status --porcelain")).isEqualTo("new\n M README.md");
    }

    @Test
    void afterTheUserSwitchesBranchTheWorkLandsOnTheOriginalOne() {
        run(meanwhile(job(Where.LOCAL, COMMIT), "git switch -qc other"));
        assertThat(subjects("main")).isEqualTo("Add new,first");
        assertThat(user.sh("git branch --show-current; ls")).isEqualTo("other\nREADME.md");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sed -i s/two/user/ README.md; git commit -qam Mine",
                "sed -i s/two/user/ README.md",
                "sed -i s/two/user/ README.md; git add .; git show HEAD:README.md > README.md",
                "rm README.md",
                "echo mine > new.txt",
                "echo new.txt > .git/info/exclude; echo mine > new.txt",
                "echo new.txt > .git/info/exclude; mkdir new.txt; echo mine > new.txt/inner",
                "git update-index --assume-unchanged README.md; echo mine >> README.md",
                "git commit -q --amend -m Reworded"
            })
    void aCollisionStopsTheLandingAndChangesNothing(String change) {
        String state =
                "git rev-parse HEAD; git ls-files -s; find . -name .git -prune -o -type f -print | sort | xargs -r cat";
        AtomicReference<String> before = new AtomicReference<>();
        OutpostException failure = failure(
                ErrorCode.CONFLICT,
                at(
                        Phase.COLLECTING,
                        job(Where.LOCAL, EDIT + "; " + COMMIT),
                        () -> before.set(user.sh(change + "; " + state))));

        assertThat(user.sh(state)).isEqualTo(before.get());
        assertThat(user.repository().resolve(".git/MERGE_HEAD")).doesNotExist();
        assertThat(failure.advice().forCommandLine()).containsAnyOf("outpost land", "git merge");
        assertThat(kept(resultOf(failure), "README.md")).contains("agent");
    }

    @Test
    void aMergeInProgressStopsTheLandingAndRefusesCurrent() {
        String merging =
                "git switch -qc side; git commit -q --allow-empty -m Side; git switch -q main; git merge -q --no-ff --no-commit side";
        failure(ErrorCode.BUSY, meanwhile(job(Where.LOCAL, COMMIT), merging));
        assertThat(failure(ErrorCode.BUSY, current(Where.LOCAL, COMMIT)).message())
                .contains("merge");
        assertThat(subjects("main")).isEqualTo("first");
    }

    @Test
    void aBranchThatIsBeingRebasedIsNotMoved() {
        user.sh("git commit -q --allow-empty -m second");
        failure(ErrorCode.BUSY, meanwhile(job(Where.LOCAL, COMMIT), "git rebase -q -x false HEAD~1 || true"));
        assertThat(subjects("main")).isEqualTo("second,first");
    }

    @Test
    void aSecondRunOnOneBranchOrCheckoutIsRefusedNamingTheOwner() {
        for (BranchMode mode : List.of(BranchMode.named("topic"), BranchMode.current())) {
            Run first =
                    startUntilReady(job(Where.LOCAL, "echo ready; sleep 600").branchMode(mode));
            assertThat(failure(ErrorCode.BUSY, job(Where.LOCAL, COMMIT).branchMode(mode))
                            .message())
                    .contains(first.id());
            first.cancel();
            failure(ErrorCode.CANCELLED, first::await);
            assertThat(run(job(Where.LOCAL, COMMIT).branchMode(mode)).commits()).hasSize(1);
        }
    }
}
