package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.agent.shell.ShellCommand;
import dev.outpost.job.Brief;
import dev.outpost.job.Job;
import dev.outpost.job.Task;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Result;
import dev.outpost.run.Run;
import dev.outpost.run.Sandbox;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class OpenSandboxTest extends Scenario {
    private Sandbox open(Job.Builder job) {
        return user.outpost().open(job.build().options());
    }

    private static Task task(String script) {
        return Task.of(ShellCommand.of(script), Brief.none());
    }

    @ParameterizedTest
    @MethodSource(Where.SANDBOXES)
    void turnsAndCommandsShareOneSandboxAndNothingIsMergedUntilAsked(Where where) {
        try (Sandbox sandbox = open(job(where, "true").setup("echo set > ../.set || echo set > ~/.set"))) {
            sandbox.dispatch(task(COMMIT));
            assertThat(sandbox.exec("cat new.txt; echo no >&2; exit 3"))
                    .extracting(ran -> ran.status(), ran -> ran.stdout(), ran -> ran.stderr())
                    .containsExactly(3, "new", "no");
            Result second = sandbox.dispatch(task("git commit -q --allow-empty -m Review; echo reviewed"));
            assertThat(second.text()).isEqualTo("reviewed");
            assertThat(subjects("main")).isEqualTo("first");

            assertThat(sandbox.integrate().integratedInto()).contains("main");
            sandbox.dispatch(task("git commit -q --allow-empty -m Later"));
        }
        assertThat(subjects("main")).isEqualTo("Review,Add new,first");
        assertThat(subjects(user.outpost().runs().list().get(0).recoveryRef().orElseThrow()))
                .startsWith("Later");
    }

    @ParameterizedTest
    @MethodSource(Where.SANDBOXES)
    void aCancelledTurnLeavesItUsableAndClosingTwiceIsHarmless(Target where) {
        Sandbox sandbox = open(job(where, "true"));
        try (sandbox) {
            Run turn = sandbox.start(task("echo $$ > pid; exec sleep 600"));
            String pid = sandbox.exec("until [ -s pid ]; do sleep 0.05; done; cat pid; rm pid")
                    .stdout();
            failure(ErrorCode.BUSY, () -> sandbox.start(task("true")));
            user.outpost().runs().cancel(sandbox.id());
            failure(ErrorCode.CANCELLED, turn::await);
            assertThat(sandbox.exec("kill -0 " + pid).status()).isNotZero();

            sandbox.dispatch(task(COMMIT));
            sandbox.integrate();
        }
        sandbox.close();
        failure(ErrorCode.INVALID_INPUT, () -> sandbox.exec("true"));
        assertThat(subjects("main")).isEqualTo("Add new,first");
    }

    @Tag("engine")
    @ParameterizedTest
    @EnumSource(names = {"DOCKER", "PODMAN_ISOLATED"})
    void aCancelledTurnLeavesAContainerUsable(Engine engine) {
        aCancelledTurnLeavesItUsableAndClosingTwiceIsHarmless(engine);
    }
}
