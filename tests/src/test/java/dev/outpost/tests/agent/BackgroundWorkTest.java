package dev.outpost.tests.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.outpost.event.Event;
import dev.outpost.io.FileTrees;
import dev.outpost.job.Brief;
import dev.outpost.job.Job;
import dev.outpost.provider.Mount;
import dev.outpost.provider.docker.DockerSandboxProvider;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.support.Lab;
import dev.outpost.testkit.model.Gate;
import dev.outpost.testkit.model.ScriptedModel;
import dev.outpost.testkit.model.Step;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The real CLIs, with a model that ends its reply while work is running in the background. */
@Timeout(240)
@Execution(ExecutionMode.CONCURRENT)
class BackgroundWorkTest extends AgentScenario {
    private static final String FIRST = "git commit -q --allow-empty -m First";
    private static final String SECOND = "git commit -q --allow-empty -m Second";
    private static final Step SERVER = Step.runInBackground("until test -e /tmp/stop; do sleep 1; done");
    private static final Step WAITING = Step.say("Waiting.");
    private static final Step DONE = Step.say("Done.");

    private Job.Builder job(RealCli cli, Step... steps) {
        script(steps);
        return cli.job(user, model, Brief.text("Make two commits."));
    }

    /** The action lets the work go on, so the work cannot end before Outpost has chosen to wait. */
    private Result dispatch(Job.Builder job, Runnable onceOutpostWaits) {
        job.listener(event -> {
            if (event instanceof Event.Notice notice && notice.message().startsWith("Waiting for the agent's")) {
                onceOutpostWaits.run();
            }
        });
        return user.outpost().dispatch(job.build());
    }

    private void assertBothCommitsLanded(Result result) {
        assertThat(user.sh("git log --format=%s")).isEqualTo("Second\nFirst\nfirst");
        assertThat(result.text()).isEqualTo("Done.");
        assertThat(result.notes()).isEmpty();
        assertThat(result.usage().output())
                .isEqualTo(model.requests().size() * ScriptedModel.USAGE_PER_RESPONSE.output());
    }

    @ParameterizedTest
    @EnumSource(names = {"CLAUDE", "CODEX", "COPILOT", "GEMINI", "KIMI"})
    void aBackgroundCommandIsWaitedFor(RealCli cli) {
        Path signals = user.directory().resolve("signals");
        user.sh("mkdir ../signals");
        Step work = Step.runInBackground(FIRST + "; until test -e /signals/go; do sleep 0.1; done; " + SECOND);
        Job.Builder job = job(cli, work, WAITING, DONE)
                .sandboxProvider(DockerSandboxProvider.builder()
                        .image(Lab.agentImage())
                        .mount(Mount.readOnly(signals, "/signals"))
                        .build());

        assertBothCommitsLanded(dispatch(job, () -> FileTrees.write(signals.resolve("go"), "")));
    }

    @ParameterizedTest
    @EnumSource(names = "CLAUDE")
    void aBackgroundSubagentIsWaitedFor(RealCli cli) {
        Gate gate = Gate.closed();
        Step work = Step.delegate(Step.run(FIRST), Step.run(SECOND).heldBy(gate), Step.say("Committed."));

        assertBothCommitsLanded(dispatch(job(cli, work, WAITING, DONE), gate::open));
    }

    @Tag("full")
    @ParameterizedTest
    @EnumSource(names = {"CODEX", "COPILOT", "KIMI"})
    void theSubagentsOfTheOtherClisAreWaitedFor(RealCli cli) {
        aBackgroundSubagentIsWaitedFor(cli);
    }

    @Tag("full")
    @ParameterizedTest
    @EnumSource(names = {"GEMINI", "OPENCODE"})
    void aCliThatWaitsForItsSubagentItselfCountsItsTokens(RealCli cli) {
        Step work = Step.delegate(Step.run(FIRST), Step.run(SECOND), Step.say("Committed."));

        assertBothCommitsLanded(user.outpost().dispatch(job(cli, work, DONE).build()));
    }

    @Tag("full")
    @Test
    void aSubagentOfAnEarlierTurnIsNotCountedAgain() {
        Step idle = Step.delegate(Step.say("Nothing to do."));
        Step work = Step.delegate(Step.run(FIRST), Step.run(SECOND), Step.say("Committed."));
        Job.Builder job = job(RealCli.GEMINI, idle, DONE, work, DONE)
                .verify("git log --format=%s | grep Second")
                .retries(1);

        Result result = user.outpost().dispatch(job.build());

        assertThat(model.requests()).hasSize(8);
        assertThat(result.usage().output()).isEqualTo(8 * ScriptedModel.USAGE_PER_RESPONSE.output());
    }

    @ParameterizedTest
    @EnumSource(names = "CODEX")
    void theModelIsAskedToStopAServerThatItLeftRunning(RealCli cli) {
        Job.Builder job = job(cli, SERVER, WAITING, Step.run("touch /tmp/stop; " + FIRST), DONE);

        Result result =
                user.outpost().dispatch(job.idleTimeout(Duration.ofSeconds(30)).build());

        assertThat(model.requests().get(2).body()).contains("This background work is still running");
        assertThat(user.sh("git log -1 --format=%s")).isEqualTo("First");
        assertThat(result.text()).isEqualTo("Done.");
        assertThat(result.notes()).singleElement().asString().contains("left background work", "/tmp/stop");
    }

    @Tag("full")
    @ParameterizedTest
    @EnumSource(names = {"CLAUDE", "COPILOT", "GEMINI", "KIMI"})
    void theOtherClisAreAskedToStopAServer(RealCli cli) {
        theModelIsAskedToStopAServerThatItLeftRunning(cli);
    }

    @ParameterizedTest
    @EnumSource(names = "CLAUDE")
    void workThatNeverEndsFailsTheRunWhichCanBeResumed(RealCli cli) {
        Job.Builder job = job(cli, Step.run(FIRST), SERVER, WAITING, WAITING, Step.run(SECOND), DONE);
        // On a busy machine, some of the others take longer than this to start.
        Duration idle = Duration.ofSeconds(cli == RealCli.CLAUDE ? 14 : 40);

        OutpostException failure = catchThrowableOfType(
                OutpostException.class,
                () -> user.outpost().dispatch(job.idleTimeout(idle).build()));

        assertThat(failure.code()).isEqualTo(ErrorCode.IDLE_TIMED_OUT);
        assertThat(failure.message()).contains("background work did not end", "/tmp/stop");
        Result cut = failure.result().orElseThrow();
        assertThat(cut.notes()).anyMatch(note -> note.startsWith("Background work was stopped"));
        assertThat(user.sh("git log --format=%s")).isEqualTo("first");

        Result resumed = user.outpost()
                .dispatch(job.resume(cut.id()).idleTimeout(idle.multipliedBy(2)).build());

        assertThat(resumed.text()).isEqualTo("Done.");
        assertThat(user.sh("git log --format=%s")).isEqualTo("Second\nFirst\nfirst");
    }

    @Tag("full")
    @ParameterizedTest
    @EnumSource(names = {"CODEX", "COPILOT", "GEMINI", "KIMI"})
    void endlessWorkFailsTheRunOfTheOtherClis(RealCli cli) {
        workThatNeverEndsFailsTheRunWhichCanBeResumed(cli);
    }
}
