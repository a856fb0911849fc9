package dev.outpost.group;

import static java.util.Objects.requireNonNull;

import dev.outpost.git.Repository;
import dev.outpost.job.GroupOptions;
import dev.outpost.job.Job;
import dev.outpost.job.Speculation;
import dev.outpost.lifecycle.Dispatch;
import dev.outpost.lifecycle.RecordedRuns;
import dev.outpost.lifecycle.Terms;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.GroupResult;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.result.Verdict;
import dev.outpost.store.ExposedCheckouts;
import dev.outpost.store.RunRecord;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lets the candidates try, names the winner, and lands it on request. One more member, after them, is that landing. */
public final class SpeculationRun implements Crew.Rules {
    private final Host host;
    private final Speculation speculation;
    private final GroupOptions group;
    private final Roster roster;
    private final int size;

    private SpeculationRun(Host host, Speculation speculation, Roster roster) {
        this.host = host;
        this.speculation = speculation;
        this.roster = roster;
        group = speculation.group();
        size = group.tasks().size();
    }

    public static GroupResult run(Host host, Speculation speculation) {
        GroupOptions group = speculation.group();
        Repository repository = ExposedCheckouts.open(host, group.options().repository());
        List<String> identity = Identity.of("speculation " + speculation.score().orElse(""), group.tasks());
        try (Roster roster = Roster.open(
                host, repository, group.name(), identity, group.tasks().size() + 1)) {
            return new SpeculationRun(host, speculation, roster).run();
        }
    }

    private GroupResult run() {
        Crew crew = new Crew(host, roster, group, size + 1);
        try {
            if (roster.winner().isEmpty()) {
                choose(crew);
            }
            if (speculation.integrates()) {
                land(crew);
            }
        } catch (OutpostException e) {
            throw result().stoppedBy(e);
        }
        return result();
    }

    private void choose(Crew crew) {
        if (speculation.score().isPresent() || best(false).isEmpty()) {
            // A candidate that lacks its credential must not be found out after the others have begun to spend.
            group.tasks().forEach(task -> Dispatch.check(host, Job.of(task, group.options())));
            crew.run(IntStream.range(0, size).boxed().toList(), this).ifPresent(stopped -> {
                throw stopped;
            });
        }
        roster.declareWinner(best(answerIsWork()).orElseThrow(() -> noWinner(crew)));
    }

    private OutpostException noWinner(Crew crew) {
        Standing.Group result = result();
        String goal = "passed the check" + (result.count(Verdict.NO_CHANGES) == 0 ? "." : " with a change.");
        return new OutpostException(
                ErrorCode.NO_WINNER,
                (isOverBudget(crew.tokens()) ? "The budget ran out before a candidate " : "No candidate ") + goal,
                result.remedy(group.tasks()));
    }

    /** Once any candidate has changed a file, the brief evidently asks for more than a typed answer. */
    private boolean answerIsWork() {
        return IntStream.range(0, size)
                .mapToObj(roster::last)
                .flatMap(Optional::stream)
                .map(RunRecord::result)
                .noneMatch(run -> Verdicts.committedChange(run) || run.keptUncommitted());
    }

    /** The highest score, and among equals or without scores the first that passed. */
    private Optional<Integer> best(boolean answerIsWork) {
        Map<Integer, RunRecord> passed = new HashMap<>();
        for (int member = 0; member < size; member++) {
            if (Verdicts.of(roster.attempts(member), answerIsWork) == Verdict.PASSED) {
                passed.put(member, roster.last(member).orElseThrow());
            }
        }
        return passed.entrySet().stream()
                .min(Map.Entry.comparingByValue(
                        Comparator.comparingDouble((RunRecord record) -> -Objects.requireNonNullElse(record.score, 0.0))
                                .thenComparing(record -> Instant.parse(requireNonNull(record.passedAt)))))
                .map(Map.Entry::getKey);
    }

    /** The winner's sandbox is gone. If the branch has moved, a new run takes its work over and checks the merge. */
    private void land(Crew crew) {
        if (roster.lastId(size).isEmpty()
                && new RecordedRuns(host).landIfChecked(predecessor(size).orElseThrow())) {
            return;
        }
        crew.run(List.of(size), this).ifPresent(stopped -> {
            throw stopped;
        });
        RunRecord.Fault fault = roster.last(size).orElseThrow().error;
        if (fault != null) {
            throw new OutpostException(fault.code(), fault.message(), fault.remedy());
        }
    }

    private Standing.Group result() {
        int winner = roster.winner().orElse(-1);
        boolean answerIsWork = answerIsWork();
        List<GroupResult.Member> members = IntStream.range(0, size)
                .<GroupResult.Member>mapToObj(member -> Standing.of(
                        group.labels().get(member),
                        Stream.concat(
                                        roster.attempts(member).stream(),
                                        member == winner ? roster.attempts(size).stream() : Stream.empty())
                                .toList(),
                        answerIsWork))
                .toList();
        return new Standing.Group(members, winner < 0 ? Optional.empty() : Optional.of(members.get(winner)));
    }

    @Override
    public int candidate(int member) {
        return member < size ? member : roster.winner().orElseThrow();
    }

    @Override
    public Optional<String> predecessor(int member) {
        return member < size ? Optional.empty() : roster.lastId(candidate(member));
    }

    @Override
    public Terms terms(int member, boolean takesOver) {
        return new Terms(
                null, roster.origin(), member == size, speculation.score().orElse(null), takesOver);
    }

    @Override
    public boolean endsTheRest(Result run) {
        return speculation.score().isEmpty() && Verdicts.committedChange(run);
    }

    /** The budget is for finding a winner, not for landing it. */
    @Override
    public boolean isOverBudget(long tokens) {
        return roster.winner().isEmpty()
                && (speculation.tokenBudget().stream().anyMatch(budget -> tokens >= budget)
                        || speculation
                                .timeBudget()
                                .filter(budget -> roster.timeSpent().compareTo(budget) >= 0)
                                .isPresent());
    }
}
