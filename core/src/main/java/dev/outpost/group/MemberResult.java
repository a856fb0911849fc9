package dev.outpost.group;

import dev.outpost.json.Fault;
import dev.outpost.result.Failure;
import dev.outpost.result.GroupResult;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.result.Usage;
import dev.outpost.result.Verdict;
import dev.outpost.state.RunRecord;
import java.lang.reflect.Member;
import java.time.Duration;
import java.util.Comparator;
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
    /** A whole group's outcome. */
    record Group(List<Member> members, Optional<Member> winner) implements GroupResult {
        @Override
        public Usage usage() {
            return members.stream().map(Member::usage).reduce(Usage.NONE, Usage::plus);
        }

        long count(Verdict verdict) {
            return members.stream()
                    .filter(member -> member.verdict() == verdict)
                    .count();
        }

        /** The remedy for a group that failed: how to get files that an agent forgot to commit, or else where to look. */
        String remedy() {
            for (Member member : members) {
                Optional<Result> forgetful = member.run().filter(Result::keptUncommitted);
                if (member.verdict() == Verdict.NO_CHANGES && forgetful.isPresent()) {
                    return "'" + member.label()
                            + "' left its files uncommitted, which ‹--auto-commit› prevents. Merge them: ‹outpost land --auto-commit "
                            + forgetful.get().id() + "›";
                }
            }
            return members.stream()
                    .filter(member -> member.verdict() != Verdict.PASSED)
                    .sorted(Comparator.comparing(member -> member.verdict() != Verdict.FAILED))
                    .flatMap(member -> member
                            .run()
                            .map(run -> "See why: ‹outpost show " + run.id() + "›")
                            .or(() -> member.error()
                                    .map(refusal -> refusal.advice().text()))
                            .stream())
                    .findFirst()
                    .orElse("List the runs: ‹outpost runs›");
        }

        /** The failure with this outcome, unless it came before any run. */
        OutpostException stoppedBy(OutpostException failure) {
            return members.stream().allMatch(member -> member.run().isEmpty()) ? failure : failure.withGroup(this);
        }
    }

    static MemberResult of(String label, OwnedGroup owned, int member, List<RunRecord> attempts, boolean answerIsWork) {
        Optional<RunRecord> last = attempts.stream().reduce((earlier, later) -> later);
        Optional<Failure> refusal = owned.refusal(member).map(Fault::of);
        Verdict verdict = refusal.isPresent() ? Verdict.FAILED : Verdicts.of(attempts, answerIsWork);
        return new MemberResult(
                label,
                verdict,
                last.map(owned::result),
                refusal.or(() -> last.map(record -> record.outcome().error())),
                attempts.stream()
                        .map(record -> record.conversations().usage().toUsage())
                        .reduce(Usage.NONE, Usage::plus),
                attempts.stream().map(RunRecord::timeAtWork).reduce(Duration.ZERO, Duration::plus),
                attempts.stream()
                        .map(record -> record.check().score())
                        .filter(score -> score != null && verdict != Verdict.NO_CHANGES)
                        .mapToDouble(Double::doubleValue)
                        .findFirst());
    }
}
