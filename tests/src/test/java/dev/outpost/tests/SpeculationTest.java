package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.outpost.event.Event;
import dev.outpost.event.Phase;
import dev.outpost.job.Brief;
import dev.outpost.job.GroupOptions;
import dev.outpost.job.Job;
import dev.outpost.job.Speculation;
import dev.outpost.job.Task;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.GroupResult;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.result.Verdict;
import dev.outpost.support.Await;
import dev.outpost.support.Cli;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

class SpeculationTest extends Scenario {
    private static String answer(int number) {
        return "echo " + number + " > n; git add n; git commit -qm Answer" + number;
    }

    private GroupOptions.Builder candidates(Target where, String... scripts) {
        return candidates(job(where, "true"), scripts);
    }

    private GroupOptions.Builder candidates(Job.Builder job, String... scripts) {
        GroupOptions.Builder group = GroupOptions.builder(job.build().options());
        for (String script : scripts) {
            group.task(
                    "try",
                    Task.builder()
                            .agent(new Spender(script))
                            .brief(Brief.none())
                            .verify("test $(cat n) -gt 1")
                            .build());
        }
        return group;
    }

    private GroupResult speculate(Speculation speculation) {
        return user.outpost().speculate(speculation);
    }

    private static List<Verdict> verdicts(GroupResult result) {
        return result.members().stream().map(GroupResult.Member::verdict).toList();
    }

    @Test
    void theFirstToPassWinsTheRestAreCancelledAndNothingIsMerged() {
        GroupResult result =
                speculate(Speculation.of(candidates(Where.MOUNTED, "sleep 600", answer(1), answer(2), answer(3))
                        .parallel(2)
                        .build()));

        assertThat(verdicts(result))
                .containsExactly(Verdict.CANCELLED, Verdict.FAILED, Verdict.PASSED, Verdict.NOT_STARTED);
        assertThat(subjects(result.winner().orElseThrow().run().orElseThrow().branch()))
                .isEqualTo("Answer2,first");
        assertThat(subjects("main")).isEqualTo("first");
    }

    @Test
    void withAScoreAllFinishAndTheBestIsMergedAfterACheckOfTheMerge() {
        List<String> notices = new ArrayList<>();
        GroupOptions group = candidates(meanwhile(job(Where.ISOLATED, "true"), COMMIT), answer(2), answer(7), answer(3))
                .parallel(1)
                .listener((label, event) -> {
                    if (event instanceof Event.Notice notice) {
                        notices.add(label + ": " + notice.message());
                    }
                })
                .build();

        GroupResult result = speculate(Speculation.of(group).withScore("cat n").integrating());

        assertThat(result.members()).map(member -> member.score().orElseThrow()).containsExactly(2.0, 7.0, 3.0);
        assertThat(result.members())
                .map(member -> member.run().orElseThrow().startCommit())
                .containsOnly(user.sh("git rev-list --max-parents=0 main"));
        assertThat(notices).containsExactly("try #2: main has moved, so the merged result is checked.");
        assertThat(user.sh("cat n new.txt; git branch | wc -l")).isEqualTo("7\nnew\n3");
    }

    @Test
    void aBudgetCoversAllCandidatesAndWhatAnEarlierCallSpent() {
        GroupOptions.Builder spending = candidates(Where.LOCAL, "echo spend 60; sleep 600", "echo spend 50; sleep 600")
                .name("n");

        GroupResult first = failure(
                        ErrorCode.NO_WINNER,
                        () -> speculate(Speculation.of(spending.tokenBudget(100).build())))
                .group()
                .orElseThrow();
        assertThat(first.usage().total()).isEqualTo(110);
        failure(
                ErrorCode.NO_WINNER,
                () -> speculate(Speculation.of(spending.tokenBudget(100).build())));
        assertThat(user.outpost().runs().list()).hasSize(2);

        OutpostException raised = failure(
                ErrorCode.NO_WINNER,
                () -> speculate(Speculation.of(spending.tokenBudget(220).build())));
        assertThat(raised.group().orElseThrow().usage().total()).isEqualTo(220);

        Speculation slow =
                Speculation.of(candidates(Where.LOCAL, "sleep 600").build()).withTimeBudget(Duration.ofSeconds(1));
        assertThat(failure(ErrorCode.NO_WINNER, () -> speculate(slow)).message())
                .contains("budget ran out");
    }

    @Test
    void aNameIsRefusedWithOtherCandidatesOrALiveOwner() {
        List<OutpostException> meanwhile = new ArrayList<>();
        Speculation rival =
                Speculation.of(candidates(Where.LOCAL, answer(2)).name("n").build());
        Job.Builder owner = at(
                Phase.COLLECTING,
                job(Where.LOCAL, "true"),
                () -> meanwhile.add(catchThrowableOfType(OutpostException.class, () -> speculate(rival))));
        GroupOptions first = candidates(owner, answer(2)).name("n").build();
        speculate(Speculation.of(first));

        assertThat(meanwhile).map(OutpostException::code).containsExactly(ErrorCode.BUSY);
        failure(
                ErrorCode.INVALID_INPUT,
                () -> speculate(Speculation.of(
                        candidates(Where.LOCAL, answer(3)).name("n").build())));
        speculate(Speculation.of(
                        candidates(Where.LOCAL, answer(2)).name("n").parallel(9).build())
                .integrating());
        assertThat(user.outpost().runs().list()).hasSize(1);
        assertThat(subjects("main")).isEqualTo("Answer2,first");
    }

    @Test
    void theCommandLineComparesTheCandidatesAndNoWinnerIsExit1() {
        Cli.Outcome outcome = new Cli(user)
                .run("speculate", "--sandbox=local", "--command", answer(1), "--copies=2", "--verify=false")
                .expect(1);

        assertThat(outcome.out())
                .contains("Verdict", "Tokens", "Time", " #2", "failed (check failed)", "1 file, +1 -0");
        assertThat(new Cli(user)
                        .run("speculate", "--sandbox=local", "--command=true")
                        .expect(2)
                        .err())
                .contains("--verify");
    }

    /** Where the owner is killed: at a line that it prints, or when it calls Git in a certain way. */
    enum Stage {
        STARTING("'update-ref --stdin'", 4),
        AGENT("", 0),
        COLLECTING("index-pack*", 2),
        CHECKING("", 0),
        CLOSING("'update-ref --stdin'", 6),
        LANDING("'merge -q'*", 1);

        final String gitCall;
        final int number;

        Stage(String gitCall, int number) {
            this.gitCall = gitCall;
            this.number = number;
        }
    }

    @ParameterizedTest
    @CsvSource({"ISOLATED, AGENT", "MOUNTED, LANDING"})
    void aKilledSpeculationResumesToTheRightWinnerAndRerunsNothingThatHadFinished(Place place, Stage stage) {
        String hang = "echo hanging$((1+1)) >&2; sleep 600";
        // Each turn leaves a commit, so a repeated one would show.
        String turn = "git commit -q --allow-empty -m Turn; ";
        try (Place.Site site = place.open(user)) {
            List<String> command = new ArrayList<>(List.of(
                    "speculate",
                    "--name=n",
                    "--parallel=1",
                    "--integrate",
                    "--json",
                    "--command=" + turn + answer(1),
                    "--command=" + turn + "if [ \"$HANG\" = AGENT ]; then echo half > half; " + hang
                            + "; fi; git add .; " + answer(2),
                    "--verify=test $(cat n) -gt 1 && if [ \"$HANG\" = CHECKING ]; then " + hang + "; fi"));
            command.addAll(site.flags());
            if (stage.number > 0) {
                Tripwire.set(user, "git", stage.gitCall, stage.number, false);
            }
            try (Cli.Started owner = new Cli(user)
                    .start(Stream.concat(command.stream(), Stream.of("--env=HANG=" + stage))
                            .toArray(String[]::new))) {
                if (stage.number == 0) {
                    Await.until(
                            "it hangs",
                            () -> user.sh("cat ../state/runs/*/events.jsonl 2>/dev/null || true")
                                    .contains("hanging2"));
                    owner.signal("KILL");
                }
                owner.await().expect(137);
            }

            JsonNode result =
                    new Cli(user).run(command.toArray(String[]::new)).expect(0).json();

            assertThat(result.path("candidates").findValuesAsString("verdict")).containsExactly("failed", "passed");
            assertThat(subjects("main"))
                    .isEqualTo(stage == Stage.AGENT ? "Answer2,Turn,Turn,first" : "Answer2,Turn,first");
            assertThat(user.sh("git status --porcelain; cat half 2>/dev/null || true"))
                    .isEqualTo(stage == Stage.AGENT ? "half" : "");
            List<Result> runs = user.outpost().runs().list();
            assertThat(runs).hasSize(stage.compareTo(Stage.CLOSING) < 0 ? 3 : 2).noneMatch(Result::needsRecovery);
            if (stage == Stage.LANDING) {
                assertThat(new Cli(user)
                                .run(command.toArray(String[]::new))
                                .expect(0)
                                .json())
                        .isEqualTo(result);
            }
        }
    }

    static Stream<Arguments> crashes() {
        return Stream.of(Place.MOUNTED, Place.ISOLATED)
                .flatMap(place -> Stream.of(Stage.values()).map(stage -> Arguments.of(place, stage)));
    }

    @Tag("full")
    @ParameterizedTest
    @MethodSource("crashes")
    void aSpeculationResumesAfterACrashAtEveryStage(Place place, Stage stage) {
        aKilledSpeculationResumesToTheRightWinnerAndRerunsNothingThatHadFinished(place, stage);
    }

    @Tag("engine")
    @Tag("full")
    @ParameterizedTest
    @EnumSource
    void aSpeculationThatIsKilledResumesOnACloud(Stage stage) {
        aKilledSpeculationResumesToTheRightWinnerAndRerunsNothingThatHadFinished(Place.CLOUD, stage);
    }
}
