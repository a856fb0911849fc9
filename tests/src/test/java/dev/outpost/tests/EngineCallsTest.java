package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.job.Brief;
import dev.outpost.job.Job;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Result;
import dev.outpost.run.Sandbox;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls to the engine are most of a run's time, so commands that follow each other share one. */
class EngineCallsTest extends Scenario {
    @Test
    void aRunConnectsOnceAndAFurtherTurnNotAtAll() {
        Job job = job(Where.MOUNTED, "git commit -q --allow-empty -m Turn").build();
        Tripwire.before(user, "docker", "*", "echo \"$1\" >>'" + user.directory() + "/calls'");

        user.outpost().dispatch(job);
        assertThat(user.sh("cat ../calls; rm ../calls").lines()).containsExactly("info", "run", "exec", "rm");

        try (Sandbox sandbox = user.outpost().open(job.options())) {
            sandbox.dispatch(job.task());
            user.sh(": >../calls");
            assertThat(sandbox.dispatch(job.task()).commits()).hasSize(2);
            assertThat(user.sh("cat ../calls")).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"KILL", "STOP"})
    void workLandsAfterSomethingSignalsTheWaitingShell(String signal) {
        Job job = job(Where.MOUNTED, COMMIT).build();
        try (Sandbox sandbox = user.outpost().open(job.options())) {
            user.sh("docker exec outpost-" + sandbox.id() + " pkill -" + signal + " -f outpost_frame");
            sandbox.dispatch(job.task());
            sandbox.integrate();
        }

        assertThat(subjects("main")).isEqualTo("Add new,first");
    }

    @ParameterizedTest
    @ValueSource(strings = {">/dev/null 2>&1", ""})
    void aServerFromTheSetupOutlivesATurnThatIsKilled(String redirection) {
        Job job = job(Where.MOUNTED, "env -i sleep 601 & sleep 602")
                .setup("sleep 600 " + redirection + " &")
                .idleTimeout(Duration.ofSeconds(1))
                .build();
        try (Sandbox sandbox = user.outpost().open(job.options())) {
            failure(ErrorCode.IDLE_TIMED_OUT, () -> sandbox.dispatch(job.task()));

            assertThat(sandbox.exec("pgrep -a -f '^sleep 60[0-2]$' | cut -d ' ' -f 2-")
                            .stdout())
                    .isEqualTo("sleep 600");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 20_000})
    void inputThatACommandDidNotReadIsNeverRun(int lines) {
        Job job = job(Where.MOUNTED, "true")
                .brief(Brief.text("\n\ntouch /tmp/ran\n".repeat(lines)))
                .build();
        try (Sandbox sandbox = user.outpost().open(job.options())) {
            sandbox.dispatch(job.task());

            assertThat(sandbox.exec("test -e /tmp/ran").status()).isEqualTo(1);
        }
    }

    @Test
    void aMountedWorkspaceOutlivesItsContainerUntilItsPackHasPassed() {
        Tap tap = new Tap();
        tap.damagedPacks.set(1);
        run(job(Where.MOUNTED, COMMIT).sandboxProvider(tap.on(Where.MOUNTED.provider())));
        assertThat(tap.damagedPacks).hasValue(0);
        assertThat(subjects("main")).isEqualTo("Add new,first");

        tap.cutPacks.set(100);
        Result failed = resultOf(failure(
                ErrorCode.TRANSFER_FAILED,
                job(Where.MOUNTED, "seq 1000 > uncommitted").sandboxProvider(tap.on(Where.MOUNTED.provider()))));
        assertThat(kept(user.outpost().runs().recover(failed.id()), "uncommitted"))
                .endsWith("\n1000");
    }
}
