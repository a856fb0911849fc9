package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.result.Commit;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Result;
import dev.outpost.run.Run;
import dev.outpost.support.Cli;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Cancelling, steering and resuming, as far as they need no model. */
class ControlTest extends Scenario {
    @Test
    void anotherProcessCancelsARunAndGetsItsSavedWork() {
        Run run = startUntilReady(job(Where.LOCAL, COMMIT + "; echo ready; sleep 600"));

        JsonNode cancelled =
                new Cli(user).run("cancel", run.id(), "--json").expect(0).json();

        assertThat(cancelled.path("status").asString()).isEqualTo("cancelled");
        assertThat(cancelled.path("commits")).hasSize(1);
        failure(ErrorCode.CANCELLED, run::await);
    }

    @Test
    void aMessageThatCannotBeDeliveredIsAnError() {
        Run run = startUntilReady(job(Where.LOCAL, "echo ready; sleep 600"));
        assertThat(new Cli(user).run("steer", run.id(), "Hello").expect(2).err())
                .contains("holds no conversation");
        run.cancel();
        failure(ErrorCode.CANCELLED, run::await);

        assertThat(new Cli(user).run("steer", run.id(), "Hello").expect(2).err())
                .contains("not delivered");
        assertThat(new Cli(user).run("steer", "unknown", "Hello").expect(2).err())
                .contains("no run 'unknown'");
        assertThat(new Cli(user).run("cancel", run.id()).expect(2).err()).contains("has already finished");
    }

    @Tag("engine")
    @Tag("root")
    @Test
    void anotherUserCannotReachARunsMailbox() {
        Run run = startUntilReady(job(Where.LOCAL, "echo ready; sleep 600"));
        user.sh("chmod a+rx .. ../state ../state/runs");

        assertThat(user.sh("setpriv --reuid 501 --regid 20 --clear-groups mkdir ../state/runs/" + run.id()
                        + "/mailbox 2>&1 || true"))
                .contains("Permission denied");
        run.cancel();
        failure(ErrorCode.CANCELLED, run::await);
    }

    @ParameterizedTest
    @MethodSource(Where.SANDBOXES)
    void aResumedRunStartsFromTheKeptCommitsAndFilesAndLandsThemAll(Where where) {
        String first = resultOf(
                        failure(ErrorCode.AGENT_FAILED, job(Where.LOCAL, COMMIT + "; echo half > half.txt; exit 1")))
                .id();
        user.sh("git commit -q --allow-empty -m Mine");

        Result second = run(job(where, "git status --porcelain; git add .; git commit -qm Finish")
                .resume(first));

        assertThat(second.text()).isEqualTo("?? half.txt");
        assertThat(second.resumes()).contains(first);
        assertThat(second.commits()).extracting(Commit::subject).containsExactly("Add new", "Finish");
        assertThat(user.sh("cat new.txt half.txt")).isEqualTo("new\nhalf");
    }

    @Test
    void aRunThatIsStillRunningIsNotResumed() {
        Run run = startUntilReady(job(Where.LOCAL, "echo ready; sleep 600"));
        assertThat(failure(ErrorCode.BUSY, job(Where.LOCAL, "true").resume(run.id()))
                        .result())
                .isEmpty();
        run.cancel();
        failure(ErrorCode.CANCELLED, run::await);
    }
}
