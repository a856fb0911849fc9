package dev.outpost.group;

import dev.outpost.result.Failure;
import dev.outpost.result.GroupResult;
import dev.outpost.result.Result;
import dev.outpost.result.Usage;
import dev.outpost.result.Verdict;
import dev.outpost.state.RunRecord;
import dev.outpost.store.GroupStore;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** A member's outcome, from the records of its runs. */
record MemberResult(
        String label,
        Verdict verdict,
        Optional<Result> run,
        Optional<Failure> error,
        Usage usage,
        Duration time,
        OptionalDouble score)
        implements GroupResult.Member {

    /** The verdict is the one that follows from the runs. */
    static MemberResult of(GroupStore.Member member, List<RunRecord> runs, Verdict ofRuns, Attempts attempts) {
        Optional<RunRecord> last = runs.stream().reduce((earlier, later) -> later);
        boolean settled = ofRuns == Verdict.PASSED
                || (ofRuns == Verdict.DISCARDED && member.restart == null)
                || ofRuns == Verdict.RUNNING;
        Optional<Failure> refusal = Optional.<Failure>ofNullable(member.refusal).filter(fault -> !settled);
        Verdict verdict = refusal.isPresent()
                ? Verdict.FAILED
                : member.restart != null && !settled ? Verdict.NOT_STARTED : ofRuns;
        return new MemberResult(
                member.label,
                verdict,
                last.map(attempts::result),
                refusal.or(() -> last.filter(record -> !settled)
                        .map(record -> record.outcome().error())),
                Attempts.usage(runs),
                runs.stream().map(RunRecord::timeAtWork).reduce(Duration.ZERO, Duration::plus),
                last.stream()
                        .map(record -> record.check().score())
                        .filter(score -> score != null && verdict != Verdict.NO_CHANGES)
                        .mapToDouble(Double::doubleValue)
                        .findFirst());
    }
}
