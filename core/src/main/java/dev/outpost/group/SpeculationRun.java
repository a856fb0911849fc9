package dev.outpost.group;

import static java.util.Objects.requireNonNull;

import dev.outpost.document.JobDocument;
import dev.outpost.document.Option;
import dev.outpost.io.Scripts;
import dev.outpost.io.Sha256;
import dev.outpost.job.GroupOptions;
import dev.outpost.job.Job;
import dev.outpost.job.Speculation;
import dev.outpost.job.Task;
import dev.outpost.json.Fault;
import dev.outpost.lifecycle.Dispatch;
import dev.outpost.lifecycle.MemberOptions;
import dev.outpost.recorded.RecordedRuns;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Failure;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.result.Verdict;
import dev.outpost.state.Identity;
import dev.outpost.state.Review;
import dev.outpost.state.RunRecord;
import dev.outpost.store.GroupStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** Lets the candidates try, names the winner, and lands, holds or pushes it on request. The run that lands it counts as one more member. */
final class SpeculationRun implements GroupRun, Scheduler.Rules {
    private final Dispatch dispatch;
    private final Speculation speculation;
    private final GroupOptions group;
    private final OwnedGroup owned;
    private final int size;
    private final Scheduler scheduler;

    /** Refuses a call that cannot work, and otherwise records its candidates. */
    SpeculationRun(Dispatch dispatch, OwnedGroup owned, Speculation speculation) {
        this.dispatch = dispatch;
        this.speculation = speculation;
        this.owned = owned;
        group = speculation.group();
        size = group.tasks().size();
        scheduler = new Scheduler(dispatch, owned, group, this);
        GroupBudget.check(dispatch, group);
        owned.with(this::enrol);
        StoredGroup.saveSettings(dispatch.host(), owned.directory(), new GroupJob(group, speculation));
        for (int member = 0; member < size; member++) {
            StoredGroup.saveTask(dispatch.host(), owned.directory(), member, Job.of(task(member), group.options()));
        }
    }

    private boolean enrol(GroupStore.Entry entry) {
        String score = speculation.score().map(Sha256::of).orElse("");
        if (entry.members.isEmpty()) {
            // In state format 1 the checksum covers the score.
            if (!entry.runs.isEmpty()) {
                requireSame(entry.fingerprint.equals(
                        Fingerprint.of("speculation " + speculation.score().orElse(""), group.tasks())));
            }
            entry.fingerprint = fingerprint(group);
            entry.score = score;
            for (int member = 0; member <= size; member++) {
                entry.members.add(new GroupStore.Member());
                if (entry.runs.size() == member) {
                    entry.runs.add(new ArrayList<>());
                }
            }
        }
        requireSame(entry.fingerprint.equals(fingerprint(group)));
        if (!entry.score.equals(score)) {
            scoreAgain(entry);
            entry.score = score;
        }
        for (int member = 0; member <= size; member++) {
            entry.members.get(member).label = member < size ? group.labels().get(member) : "";
            entry.members.get(member).wanted = member < size;
            entry.members.get(member).refusal = null;
        }
        return true;
    }

    static String fingerprint(GroupOptions candidates) {
        return Fingerprint.of("speculation", candidates.tasks());
    }

    private void requireSame(boolean same) {
        if (!same) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "The name '" + owned.name() + "' was used with other briefs, agents or checks.",
                    "Repeat those to resume it. Other candidates are a new speculation, with a name of its own.");
        }
    }

    /** Each candidate that has passed its check gets a run that only checks and scores its work. */
    private void scoreAgain(GroupStore.Entry entry) {
        Attempts attempts = owned.attempts();
        boolean landed = owned.numbers().stream()
                .flatMap(member -> attempts.of(member).stream())
                .anyMatch(run -> Verdicts.isDelivered(run.result()) || run.review() == Review.HELD);
        if (landed || !attempts.of(size).isEmpty()) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "A candidate of '" + owned.name()
                            + "' has been taken for landing, so another score could change nothing.",
                    "See how it stands: ‹outpost show " + Scripts.quote(owned.name()) + "›");
        }
        entry.winner = null;
        for (int member = 0; member < size; member++) {
            boolean unscored = attempts.last(member)
                    .map(run -> run.outcome().error())
                    .filter(error -> error.code() == ErrorCode.SCORE_FAILED)
                    .isPresent();
            if (unscored || attempts.verdict(member, true) == Verdict.PASSED) {
                entry.members.get(member).restart = GroupStore.Member.Restart.AGAIN;
            }
        }
    }

    @Override
    public boolean add(String request) {
        requireSame(
                fingerprint(GroupJson.addition(dispatch.host(), request, group)).equals(fingerprint(group)));
        return true;
    }

    @Override
    public void run() {
        scheduler.recover();
        if (owned.winner().isEmpty()) {
            choose();
        }
        deliver();
        owned.finish();
    }

    private void choose() {
        if (speculation.score().isPresent() || best(false).isEmpty()) {
            // A candidate that lacks its credential must not be found out after the others have begun to spend.
            GroupJob.checkAgents(dispatch, group, task -> task);
            scheduler.run(IntStream.range(0, size).boxed().toList()).ifPresent(stopped -> {
                throw stopped;
            });
        }
        owned.declareWinner(best(owned.attempts().answerIsWork(size)).orElseThrow(this::noWinner));
    }

    private OutpostException noWinner() {
        Attempts attempts = owned.attempts();
        if (IntStream.range(0, size).noneMatch(member -> scheduler.needsRun(member, attempts))) {
            owned.finish();
        }
        GroupView result = owned.view();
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
                    score.get().advice().text() + "\nThen make the same call with ‹--name "
                            + Scripts.quote(owned.name()) + "›, which runs no agent again.");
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
                (isOutOfTime() || scheduler.overBudget().isPresent()
                                ? "The budget ran out before a candidate "
                                : "No candidate ")
                        + goal,
                result.remedy());
    }

    /** The highest score, and among equals or without scores the first that passed. */
    private Optional<Integer> best(boolean answerIsWork) {
        Attempts attempts = owned.attempts();
        Map<Integer, RunRecord> passed = new HashMap<>();
        for (int member = 0; member < size; member++) {
            Optional<RunRecord> last = attempts.last(member).filter(RunRecord::hasPassed);
            // One that has yet to be scored again has only the old script's number.
            boolean outdated =
                    owned.member(member).restart != null && speculation.score().isPresent();
            if (last.isPresent() && !outdated && attempts.verdict(member, answerIsWork) == Verdict.PASSED) {
                passed.put(member, last.get());
            }
        }
        return passed.entrySet().stream()
                .min(Map.Entry.comparingByValue(Comparator.comparingDouble((RunRecord record) ->
                                -Objects.requireNonNullElse(record.check().score(), 0.0))
                        .thenComparing(record -> Instant.parse(
                                requireNonNull(record.check().onWork()).at()))))
                .map(Map.Entry::getKey);
    }

    /** A winner that the user has since dealt with stays as it is. */
    private void deliver() {
        int winner = owned.winner().orElseThrow();
        Optional<RunRecord> untouched =
                owned.attempts(List.of(winner)).last(winner).filter(run -> run.review() != Review.DISCARDED);
        JobDocument options = group.options().document();
        if (untouched.isEmpty()) {
            return;
        }
        if (options.flag(Option.REVIEW)) {
            new Winner(dispatch, untouched.get().id()).hold();
        } else if (options.pushes()) {
            new RecordedRuns(dispatch).push(untouched.get().id());
        } else if (speculation.integrates()) {
            land();
        }
    }

    /** The winner's sandbox is gone. If the branch has moved, a new run takes its work over and checks the merge. */
    private void land() {
        if (owned.ids(size).isEmpty() && new Winner(dispatch, predecessor(size).orElseThrow()).landIfChecked()) {
            return;
        }
        scheduler.run(List.of(size)).ifPresent(stopped -> {
            throw stopped;
        });
        Fault fault =
                owned.attempts(List.of(size)).last(size).orElseThrow().outcome().error();
        if (fault != null) {
            throw new OutpostException(fault);
        }
    }

    @Override
    public Task task(int member) {
        return group.tasks().get(candidate(member));
    }

    @Override
    public int candidate(int member) {
        return member < size ? member : owned.winner().orElseThrow();
    }

    @Override
    public Optional<String> predecessor(int member) {
        int winner = candidate(member);
        return member < size
                ? Optional.empty()
                : owned.attempts(List.of(winner)).last(winner).map(RunRecord::id);
    }

    @Override
    public MemberOptions memberOptions(int member, MemberOptions.Membership membership) {
        return new MemberOptions(
                null,
                owned.origin(),
                member == size ? Identity.Role.LANDS : Identity.Role.CANDIDATE,
                speculation.score().orElse(null),
                membership);
    }

    @Override
    public boolean endsTheRest(Result run) {
        return speculation.score().isEmpty() && Verdicts.committedChange(run);
    }

    /** The budget is for finding a winner, not for landing it. */
    @Override
    public boolean isBudgeted() {
        return owned.winner().isEmpty();
    }

    @Override
    public boolean isOutOfTime() {
        return isBudgeted()
                && speculation
                        .timeBudget()
                        .filter(budget -> owned.timeSpent().compareTo(budget) >= 0)
                        .isPresent();
    }
}
