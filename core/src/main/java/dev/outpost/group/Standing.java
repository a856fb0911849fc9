package dev.outpost.group;

import dev.outpost.result.GroupResult;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.result.Usage;
import dev.outpost.result.Verdict;
import dev.outpost.store.RunRecord;
import java.lang.reflect.Member;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;

/** A member's outcome, from the records of its runs. */
record Standing(String label, Verdict verdict, Optional<Result> run, Usage usage, Duration time, OptionalDouble score)
        implements GroupResult.Member {
    /** A whole group's outcome. */
    record Group(List<Member> members, Optional<Member> winner) implements GroupResult {
        @Override
        public Usage usage() {
            return members.stream().map(Member::usage).reduce(Usage.NONE, Usage::plus);
        }

        /** The remedy for a group that failed. It names the run of the first member that did not pass. */
        String seeWhy() {
            return members.stream()
                    .filter(member -> member.verdict() != Verdict.PASSED)
                    .flatMap(member -> member.run().stream())
                    .findFirst()
                    .map(run -> "See why: outpost show " + run.id())
                    .orElse("List the runs: outpost runs");
        }

        /** The failure with this outcome, unless it came before any run. */
        OutpostException stoppedBy(OutpostException failure) {
            return members.stream().allMatch(member -> member.run().isEmpty()) ? failure : failure.withGroup(this);
        }
    }

    static Standing of(String label, List<RunRecord> attempts) {
        Optional<RunRecord> last = attempts.stream().reduce((earlier, later) -> later);
        return new Standing(
                label,
                last.map(record -> switch (record.status) {
                            case SUCCEEDED -> Verdict.PASSED;
                            case FAILED -> Verdict.FAILED;
                            case RUNNING, CANCELLED, ABANDONED -> Verdict.CANCELLED;
                        })
                        .orElse(Verdict.NOT_STARTED),
                last.map(RunRecord::result),
                attempts.stream().map(record -> record.usage.toUsage()).reduce(Usage.NONE, Usage::plus),
                attempts.stream().map(RunRecord::timeAtWork).reduce(Duration.ZERO, Duration::plus),
                attempts.stream()
                        .map(record -> record.score)
                        .filter(Objects::nonNull)
                        .mapToDouble(Double::doubleValue)
                        .findFirst());
    }
}
