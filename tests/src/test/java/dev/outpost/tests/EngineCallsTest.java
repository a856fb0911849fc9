package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.job.Brief;
import dev.outpost.job.Job;
import dev.outpost.result.ErrorCode;
import dev.outpost.run.Sandbox;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls to the engine are most of a run's time, so commands that follow each other share one. */
@Tag("engine")
class EngineCallsTest extends Scenario {
    @Test
    void aRunConnectsOnceAndAFurtherTurnNotAtAll() {
        Job job = job(Engine.DOCKER, "git commit -q --allow-empty -m Turn").build();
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
        Job job = job(Engine.DOCKER, COMMIT).build();
        try (Sandbox sandbox = user.outpost().open(job.options())) {
            user.sh("docker exec --user $(id -u) outpost-" + sandbox.id() + " pkill -" + signal + " -f outpost_frame");
            sandbox.dispatch(job.task());
            sandbox.integrate();
        }

        assertThat(subjects("main")).isEqualTo("Add new,first");
    }

    @ParameterizedTest
    @ValueSource(strings = {">/dev/null 2>&1", ""})
    void aServerFromTheSetupOutlivesATurnThatIsKilled(String redirection) {
        Job job = job(Engine.DOCKER, "env -i sleep 601 & sleep 602")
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
        Job job = job(Engine.DOCKER, "true")
                .brief(Brief.text("\n\ntouch /tmp/ran\n".repeat(lines)))
                .build();
        try (Sandbox sandbox = user.outpost().open(job.options())) {
            sandbox.dispatch(job.task());

            assertThat(sandbox.exec("test -e /tmp/ran").status()).isEqualTo(1);
        }
    }
}
