package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.job.Job;
import dev.outpost.run.Sandbox;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls to the engine are most of a run's time, so Outpost's own scripts share one. */
class EngineCallsTest extends Scenario {
    /** Signals the shells that wait for a line. It fails unless there is one. */
    private static final String SIGNAL_WAITING_SHELLS = "pkill -%s -f 'read -r outpost_[l]ine'; ";

    @Test
    void aRunConnectsTwiceAndAFurtherTurnOnce() {
        Job job = job(Where.MOUNTED, "git commit -q --allow-empty -m Turn").build();
        user.sh("""
                mkdir ../bin
                printf '#!/bin/sh\\necho "$1" >>"%s"\\nexec "%s" "$@"\\n' "$PWD/../calls" "$(command -v docker)" >../bin/docker
                chmod +x ../bin/docker
                """);
        user.environment().compute("PATH", (name, path) -> user.directory().resolve("bin") + ":" + path);

        user.outpost().dispatch(job);
        assertThat(user.sh("cat ../calls; rm ../calls").lines()).containsExactly("info", "run", "exec", "exec", "rm");

        try (Sandbox sandbox = user.outpost().open(job.options())) {
            sandbox.dispatch(job.task());
            user.sh("rm ../calls");
            assertThat(sandbox.dispatch(job.task()).commits()).hasSize(2);
            assertThat(user.sh("cat ../calls")).isEqualTo("exec");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"KILL", "STOP"})
    void workLandsAfterTheAgentSignalsTheWaitingShell(String signal) {
        run(job(Where.MOUNTED, SIGNAL_WAITING_SHELLS.formatted(signal) + COMMIT));

        assertThat(subjects("main")).isEqualTo("Add new,first");
    }
}
