package dev.outpost.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outpost.git.History;
import dev.outpost.git.Repository;
import dev.outpost.io.Json;
import dev.outpost.job.BranchMode;
import dev.outpost.json.Fault;
import dev.outpost.provider.Locator;
import dev.outpost.provider.Placement;
import dev.outpost.result.CheckState;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Failure;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.workspace.Part;
import dev.outpost.workspace.Plan;
import dev.outpost.workspace.Snapshot;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunRecordTest {
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");
    private static final String START = "a".repeat(40);
    private static final String TIP = "b".repeat(40);
    private static final LandingState.Intent INTENT = LandingState.Intent.ofRun("main");
    private static final Failure FAILURE =
            new Fault(ErrorCode.CONFLICT, "It clashes.", "Land it: ‹outpost land 0123456789›");

    /** A run's steps in their usual order, each with what is due after it. */
    private static final List<Transition> STEPS = List.of(
            new Transition(record -> record.requested(record.sandbox()), Step.RELEASE),
            new Transition(RunRecord::acquired, Step.RELEASE),
            new Transition(RunRecord::turnStarted, Step.COLLECT),
            new Transition(RunRecord::turnEnded, Step.COLLECT),
            new Transition(record -> record.collected(work(TIP)), Step.RELEASE),
            new Transition(record -> record.checkPassed(null, NOW), Step.RELEASE),
            new Transition(record -> record.landingStarted(INTENT), Step.FINISH_LANDING),
            new Transition(record -> record.landed("main"), Step.RELEASE),
            new Transition(RunRecord::released, Step.CONCLUDE),
            new Transition(record -> record.judged(null), Step.CONCLUDE),
            new Transition(record -> record.finished(NOW), Step.NOTHING));

    private record Transition(UnaryOperator<RunRecord> change, Step due) {}

    private static Work work(String tip) {
        return new Work(
                Map.of("", new Snapshot(tip, tip, tip, null, false, List.of(), List.of(), List.of())),
                null,
                List.of(new History.Entry(tip, "Work")),
                History.Size.NONE,
                false);
    }

    private static RunRecord after(int steps) {
        Part root = new Part(
                "",
                new Repository.Location("/shop", "/shop/.git", "/shop/.git"),
                1,
                "outpost/job-0123456789",
                START,
                null,
                null,
                null);
        RunRecord record = RunRecord.begun(
                new Identity(NOW.toString(), "Fix it", Identity.Role.LANDS, null, null, List.of()),
                new Plan(
                        "0123456789",
                        Placement.MOUNTED,
                        BranchMode.Kind.INTEGRATE,
                        false,
                        "main",
                        START,
                        List.of(root)),
                SandboxState.planned("docker", Locator.of("outpost-0123456789", Map.of())));
        record = record.with(record.check().required("make test"));
        for (Transition step : STEPS.subList(0, steps)) {
            record = step.change().apply(record);
        }
        return record;
    }

    @Test
    void afterEachTransitionTheStoredRecordSaysWhatIsDue() {
        for (int steps = 1; steps <= STEPS.size(); steps++) {
            RunRecord stored = Json.MAPPER.readValue(Json.MAPPER.writeValueAsString(after(steps)), RunRecord.class);

            assertThat(stored).isEqualTo(after(steps));
            assertThat(stored.nextStep())
                    .as("after %d steps", steps)
                    .isEqualTo(STEPS.get(steps - 1).due());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "0, 1", "0, 2", "1, 0", "1, 2", "2, 3", "3, 5", "3, 6", "3, 7", "3, 8", "3, 9", "4, 3", "7, 2", "9, 2", "9, 8",
        "9, 10"
    })
    void aTransitionIsRejectedFromAStateInWhichItCannotHaveHappened(int stepsTaken, int transition) {
        RunRecord record = after(stepsTaken);

        assertThatThrownBy(() -> STEPS.get(transition).change().apply(record))
                .isInstanceOf(IllegalStateException.class);
    }

    @Test
    void noOrderOfTransitionsReleasesOrLandsWorkThatIsOnlyInTheSandbox() {
        Random random = new Random(1);
        Set<Step> reached = new HashSet<>();
        for (int walk = 0; walk < 300; walk++) {
            RunRecord record = after(0);
            for (int step = 0; step < 40; step++) {
                try {
                    record = STEPS.get(random.nextInt(STEPS.size())).change().apply(record);
                } catch (IllegalStateException rejected) {
                    continue;
                }
                reached.add(record.nextStep());
                if (record.work().moreInSandbox()) {
                    assertThat(record.sandbox().stage()).isEqualTo(SandboxState.Stage.ACQUIRED);
                    assertThat(record.landing().intent()).isNull();
                }
            }
        }
        assertThat(reached).containsExactlyInAnyOrder(Step.values());
    }

    @Test
    void aPassCountsOnlyForTheSameWorkBranchAndScript() {
        RunRecord passed = after(6).mergePassed("c".repeat(40), NOW);

        assertThat(passed.hasPassed()).isTrue();
        assertThat(passed.hasPassedMergedWith("c".repeat(40))).isTrue();
        assertThat(passed.hasPassedMergedWith("d".repeat(40))).isFalse();
        assertThat(passed.collected(work("e".repeat(40))).result().check()).isEqualTo(CheckState.NOT_PASSED);
        assertThat(passed.with(passed.check().required("make test")).hasPassed())
                .isTrue();
        assertThat(passed.with(passed.check().required("true")).hasPassed()).isFalse();
    }

    @Test
    void workIsOfferedUntilItLandsOrAnotherRunTakesIt() {
        RunRecord stopped = after(6).released().judged(FAILURE).finished(NOW);

        assertThat(stopped.result().awaitsLanding()).isTrue();
        assertThat(stopped.continuedBy("9876543210").result().awaitsLanding()).isFalse();
        assertThat(stopped.foundOn("main").result().awaitsLanding()).isFalse();
        assertThat(stopped.landed("main").deliveredOnRequest().status()).isEqualTo(Status.SUCCEEDED);
    }

    @Test
    void aStoredRemedyIsWordedForEachFrontEnd() {
        Result result = after(6).judged(FAILURE).result();

        assertThat(result.error().orElseThrow().remedy()).isEqualTo("Land it: runs().land(\"0123456789\")");
        assertThat(result.toJson()).contains("\"Land it: outpost land 0123456789\"");
    }
}
