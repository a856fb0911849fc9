package dev.outpost.tests.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.outpost.event.Event;
import dev.outpost.job.Brief;
import dev.outpost.job.Egress;
import dev.outpost.job.Job;
import dev.outpost.result.Commit;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.result.Usage;
import dev.outpost.run.Delivery;
import dev.outpost.run.Run;
import dev.outpost.support.Lab;
import dev.outpost.support.NpmRegistry;
import dev.outpost.support.Scratch;
import dev.outpost.testkit.model.Fault;
import dev.outpost.testkit.model.Gate;
import dev.outpost.testkit.model.ScriptedModel;
import dev.outpost.testkit.model.Step;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The real ACP agents, in Docker, against the scripted model. They start slowly, so each test shows much. */
@Timeout(240)
@Execution(ExecutionMode.CONCURRENT)
@Tag("engine")
class AcpAgentsTest {
    private final List<Event> events = new CopyOnWriteArrayList<>();
    private Scratch user;
    private ScriptedModel model;

    @BeforeEach
    void makeUser(@TempDir Path directory) {
        Lab.agentImage();
        user = new Scratch(directory);
    }

    @AfterEach
    void theKeyIsNotKept() {
        if (model != null) {
            model.close();
            assertThat(user.sh("grep -rl " + RealAgentTest.SECRET + " ../state || test $? = 1"))
                    .isEmpty();
        }
    }

    private void script(Step... steps) {
        model = ScriptedModel.start(Lab.hostAddress(), steps);
    }

    private Job.Builder job(RealCli cli, String brief) {
        return cli.job(user, model, Brief.text(brief)).listener(events::add);
    }

    private static Usage answers(int count) {
        return Collections.nCopies(count, ScriptedModel.USAGE_PER_RESPONSE).stream()
                .reduce(Usage.NONE, Usage::plus);
    }

    @ParameterizedTest
    @EnumSource(names = {"COPILOT", "KIMI", "GEMINI", "OPENCODE"})
    void commitsUnderModelOnlyTakesASteerByBeingResumedAndGoesOnInAnotherSandbox(RealCli cli)
            throws InterruptedException {
        Gate gate = Gate.closed();
        script(
                RealAgentTest.COMMIT.heldBy(gate),
                Step.say("Greeted."),
                RealAgentTest.DONE,
                Step.run("git commit -q --allow-empty -m Later"),
                Step.say("Again."));

        Run run = user.outpost()
                .start(job(cli, "Greet the reader, $(kindly).")
                        .egress(Egress.modelOnly())
                        .build());
        gate.awaitRequest(Duration.ofSeconds(90));
        assertThat(run.steer("Mind the tone.")).isEqualTo(Delivery.NEXT_TURN);
        gate.open();
        Result result = run.await();

        assertThat(user.sh("git log -1 --format=%s; cat greeting.txt")).isEqualTo("Greet é\nhello");
        assertThat(result.text()).isEqualTo("Done: \"é\"\nBye");
        assertThat(events)
                .filteredOn(Event.Text.class::isInstance)
                .map(event -> ((Event.Text) event).text())
                .containsExactly("Greeted.", result.text());
        assertThat(events)
                .filteredOn(Event.ToolStarted.class::isInstance)
                .singleElement()
                .matches(event -> ((Event.ToolStarted) event).detail().contains("greeting.txt"));
        assertThat(model.requests())
                .hasSize(3)
                .allMatch(request -> request.key().orElseThrow().equals(RealAgentTest.SECRET));
        assertThat(model.requests().get(2).body()).contains("$(kindly)", "Greeted.", "Mind the tone.");
        assertThat(result.usage()).isEqualTo(answers(3));

        Result later = user.outpost()
                .dispatch(job(cli, "Once more.")
                        .resume(result.id())
                        .sandboxProvider(BootstrapTest.isolated(Lab.agentImage()))
                        .build());

        assertThat(later.commits()).map(Commit::subject).containsExactly("Later");
        assertThat(model.requests().get(3).body()).contains("$(kindly)", "Mind the tone.", "Once more.");
        assertThat(later.usage()).isEqualTo(answers(2));
    }

    @ParameterizedTest
    @CsvSource({
        "COPILOT, UNAUTHORIZED, AUTHENTICATION_FAILED",
        "KIMI, UNAUTHORIZED, AUTHENTICATION_FAILED",
        "GEMINI, UNAUTHORIZED, AUTHENTICATION_FAILED",
        "OPENCODE, UNAUTHORIZED, AUTHENTICATION_FAILED",
        "KIMI, USAGE_LIMIT, USAGE_LIMIT"
    })
    void aFailureOfTheModelFailsTheRunWithItsCode(RealCli cli, Fault fault, ErrorCode code) {
        script(Step.fail(fault));

        OutpostException failure = catchThrowableOfType(
                OutpostException.class,
                () -> user.outpost().dispatch(job(cli, "Greet.").build()));

        assertThat(failure).isNotNull().hasMessageNotContaining(RealAgentTest.SECRET);
        assertThat(failure.code()).as(failure.getMessage()).isEqualTo(code);
        assertThat(model.requests()).isNotEmpty();
    }

    @Tag("full")
    @ParameterizedTest
    @EnumSource(names = {"KIMI", "GEMINI"})
    void aStreamThatIsCutAtEveryRetryFailsTheRun(RealCli cli) {
        aFailureOfTheModelFailsTheRunWithItsCode(cli, Fault.CUT_STREAM, ErrorCode.AGENT_FAILED);
    }

    @Tag("full")
    @Test
    void aMissingCliIsInstalled() {
        script(RealAgentTest.COMMIT, RealAgentTest.DONE);
        try (NpmRegistry registry = NpmRegistry.start()) {
            Result result = user.outpost()
                    .dispatch(job(RealCli.KIMI, "Greet.")
                            .sandboxProvider(BootstrapTest.isolated(Lab.nodeImage()))
                            .env("npm_config_registry", registry.url())
                            .build());

            assertThat(result.commits()).map(Commit::subject).containsExactly("Greet é");
            assertThat(registry.requests()).anyMatch(path -> path.contains("kimi-code"));
        }
    }
}
