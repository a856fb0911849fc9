package dev.outpost.group;

import static java.util.Objects.requireNonNull;

import dev.outpost.git.Repository;
import dev.outpost.job.GroupOptions;
import dev.outpost.job.Job;
import dev.outpost.job.Speculation;
import dev.outpost.json.Fault;
import dev.outpost.lifecycle.Dispatch;
import dev.outpost.lifecycle.MemberOptions;
import dev.outpost.provider.Host;
import dev.outpost.recorded.RecordedRuns;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Failure;
import dev.outpost.result.GroupResult;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.result.Verdict;
import dev.outpost.state.Identity;
import dev.outpost.state.RunRecord;
import dev.outpost.store.ExposedCheckouts;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lets the candidates try, names the winner, and lands it on request. The run that lands it counts as one more member. */
public final class SpeculationRun implements Scheduler.Rules {
    private final Dispatch dispatch;
    private final Speculation speculation;
    private final GroupOptions group;
    private final OwnedGroup owned;
    private final int size;

    private SpeculationRun(Dispatch dispatch, Speculation speculation, OwnedGroup owned) {
        this.dispatch = dispatch;
        this.speculation = speculation;
        this.owned = owned;
        group = speculation.group();
        size = group.tasks().size();
    }

    public static GroupResult run(Dispatch dispatch, Speculation speculation) {
        Host host = dispatch.host();
        GroupOptions group = speculation.group();
        Repository repository = ExposedCheckouts.open(host, group.options().repository());
        List<String> identity =
                Fingerprint.of("speculation " + speculation.score().orElse(""), group.tasks());
        try (OwnedGroup owned = OwnedGroup.open(
                host, repository, group.name(), identity, group.tasks().size() + 1)) {
            return new SpeculationRun(dispatch, speculation, owned).run();
        }
    }

    private GroupResult run() {
        Scheduler scheduler = new Scheduler(dispatch, owned, group, size + 1);
        try {
            if (owned.winner().isEmpty()) {
                choose(scheduler);
            }
            if (speculation.integrates()) {
                land(scheduler);
            }
            owned.finish();
        } catch (OutpostException e) {
            throw result().stoppedBy(e);
        }
        return result();
    }

    private void choose(Scheduler scheduler) {
        if (speculation.score().isPresent() || best(false).isEmpty()) {
            // A candidate that lacks its credential must not be found out after the others have begun to spend.
            group.tasks().forEach(task -> dispatch.check(Job.of(task, group.options())));
            scheduler.run(IntStream.range(0, size).boxed().toList(), this).ifPresent(stopped -> {
                throw stopped;
            });
        }
        owned.declareWinner(best(answerIsWork()).orElseThrow(() -> noWinner(scheduler)));
    }

    private OutpostException noWinner(Scheduler scheduler) {
        if (scheduler.isFinished(size)) {
            owned.finish();
        }
        MemberResult.Group result = result();
        List<Failure> errors = result.members().stream()
                .filter(member -> member.verdict() == Verdict.FAILED)
                .flatMap(member -> member.error().stream())
                .toList();
        Optional<Failure> score = errors.stream()
                .filter(error -> error.code() == ErrorCode.SCORE_FAILED)
                .findFirst();
        if (score.isPresent()) {
            return new OutpostException(
                    ErrorCode.NO_WINNER,
                    "No candidate could be scored. " + score.get().message(),
                    score.get().advice().text());
        }
        if (errors.size() == size && errors.stream().noneMatch(error -> error.code() == ErrorCode.CHECK_FAILED)) {
            return new OutpostException(
                    ErrorCode.NO_WINNER,
                    "Every candidate failed, and none at its check. The first: "
                            + errors.get(0).message(),
                    result.remedy());
        }
        String goal = "passed the check" + (result.count(Verdict.NO_CHANGES) == 0 ? "." : " with a change.");
        return new OutpostException(
                ErrorCode.NO_WINNER,
                (isOverBudget(scheduler.tokens()) ? "The budget ran out before a candidate " : "No candidate ") + goal,
                result.remedy());
    }

    /** Once any candidate has changed a file, the brief evidently asks for more than a typed answer. */
    private boolean answerIsWork() {
        return IntStream.range(0, size)
                .mapToObj(owned::last)
                .flatMap(Optional::stream)
                .map(RunRecord::result)
                .noneMatch(run -> Verdicts.committedChange(run) || run.keptUncommitted());
    }

    /** The highest score, and among equals or without scores the first that passed. */
    private Optional<Integer> best(boolean answerIsWork) {
        Map<Integer, RunRecord> passed = new HashMap<>();
        for (int member = 0; member < size; member++) {
            if (Verdicts.of(owned.attempts(member), answerIsWork) == Verdict.PASSED) {
                passed.put(member, owned.last(member).orElseThrow());
            }
        }
        return passed.entrySet().stream()
                .min(Map.Entry.comparingByValue(Comparator.comparingDouble((RunRecord record) ->
                                -Objects.requireNonNullElse(record.check().score(), 0.0))
                        .thenComparing(record -> Instant.parse(
                                requireNonNull(record.check().onWork()).at()))))
                .map(Map.Entry::getKey);
    }

    /** The winner's sandbox is gone. If the branch has moved, a new run takes its work over and checks the merge. */
    private void land(Scheduler scheduler) {
        if (owned.lastId(size).isEmpty()
                && new RecordedRuns(dispatch).landIfChecked(predecessor(size).orElseThrow())) {
            return;
        }
        scheduler.run(List.of(size), this).ifPresent(stopped -> {
            throw stopped;
        });
        Fault fault = owned.last(size).orElseThrow().outcome().error();
        if (fault != null) {
            throw new OutpostException(fault);
        }
    }

    private MemberResult.Group result() {
        int winner = owned.winner().orElse(-1);
        boolean answerIsWork = answerIsWork();
        List<GroupResult.Member> members = IntStream.range(0, size)
                .<GroupResult.Member>mapToObj(member -> MemberResult.of(
                        group.labels().get(member),
                        owned,
                        member,
                        Stream.concat(
                                        owned.attempts(member).stream(),
                                        member == winner ? owned.attempts(size).stream() : Stream.empty())
                                .toList(),
                        answerIsWork))
                .toList();
        return new MemberResult.Group(members, winner < 0 ? Optional.empty() : Optional.of(members.get(winner)));
    }

    @Override
    public int candidate(int member) {
        return member < size ? member : owned.winner().orElseThrow();
    }

    @Override
    public Optional<String> predecessor(int member) {
        return member < size ? Optional.empty() : owned.lastId(candidate(member));
    }

    @Override
    public MemberOptions memberOptions(int member) {
        return new MemberOptions(
                null,
                owned.origin(),
                member == size ? Identity.Role.LANDS : Identity.Role.CANDIDATE,
                speculation.score().orElse(null));
    }

    @Override
    public boolean endsTheRest(Result run) {
        return speculation.score().isEmpty() && Verdicts.committedChange(run);
    }

    /** The budget is for finding a winner, not for landing it. */
    @Override
    public boolean isOverBudget(long tokens) {
        return owned.winner().isEmpty()
                && (speculation.tokenBudget().stream().anyMatch(budget -> tokens >= budget)
                        || speculation
                                .timeBudget()
                                .filter(budget -> owned.timeSpent().compareTo(budget) >= 0)
                                .isPresent());
    }
}
