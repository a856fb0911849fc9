package dev.outpost.group;

import static java.util.Objects.requireNonNull;

import dev.outpost.provider.Host;
import dev.outpost.recorded.LaterChanges;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.result.Usage;
import dev.outpost.result.Verdict;
import dev.outpost.state.Review;
import dev.outpost.state.RunRecord;
import dev.outpost.store.Heir;
import dev.outpost.store.RunIndex;
import dev.outpost.store.RunStore;
import dev.outpost.store.ShortRecords;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A snapshot of members' runs, with what the user has since done with them: resumed, landed or merged by hand. */
final class Attempts {
    private final RunStore store;
    private final ShortRecords records;
    private final Set<String> ofGroup;
    private final Map<Integer, List<RunRecord>> byMember = new HashMap<>();
    private @Nullable RunIndex index;

    /** Reads the runs of these members, from the ids of all. */
    Attempts(Host host, List<List<String>> ids, Collection<Integer> members) {
        store = new RunStore(host);
        records = new ShortRecords(store);
        ofGroup = ids.stream().flatMap(List::stream).collect(Collectors.toSet());
        Map<Integer, List<RunRecord>> stored = new HashMap<>();
        members.forEach(member -> stored.put(
                member, ids.get(member).stream().flatMap(this::withResumptions).toList()));
        Map<String, RunRecord> current = new HashMap<>();
        new LaterChanges(host)
                .applyTo(stored.values().stream().flatMap(List::stream).toList())
                .forEach(record -> current.put(record.id(), record));
        stored.forEach((member, runs) -> byMember.put(
                member,
                runs.stream().map(run -> current.getOrDefault(run.id(), run)).toList()));
    }

    /** The run, and those in which the user went on with it. What follows a delivery is other work. */
    private Stream<RunRecord> withResumptions(String id) {
        return records.observe(id).stream().flatMap(record -> {
            if (record.status() == Status.RUNNING
                    || (Verdicts.of(List.of(record), true) == Verdict.PASSED && !wasSentBack(record))) {
                return Stream.of(record);
            }
            index = index == null ? new RunIndex(store) : index;
            return Stream.concat(
                    Stream.of(record),
                    index.successor(id).filter(later -> !ofGroup.contains(later)).stream()
                            .flatMap(this::withResumptions));
        });
    }

    /** Whether a later run took over work that was held or pushed. */
    private static boolean wasSentBack(RunRecord record) {
        return record.leftover().continuedBy() != null && (record.review() == Review.HELD || record.isPushed());
    }

    /** Oldest first. */
    List<RunRecord> of(int member) {
        return requireNonNull(byMember.get(member));
    }

    Optional<RunRecord> last(int member) {
        return of(member).stream().reduce((earlier, later) -> later);
    }

    Verdict verdict(int member, boolean answerIsWork) {
        boolean deliveredByPrunedRun = last(member)
                .flatMap(record -> Heir.of(store, record))
                .filter(Heir::delivered)
                .isPresent();
        return deliveredByPrunedRun ? Verdict.PASSED : Verdicts.of(of(member), answerIsWork);
    }

    /** Once any candidate has changed a file, the brief evidently asks for more than a typed answer. */
    boolean answerIsWork(int candidates) {
        return IntStream.range(0, candidates)
                .mapToObj(this::last)
                .flatMap(Optional::stream)
                .map(RunRecord::result)
                .noneMatch(run -> Verdicts.committedChange(run) || run.keptUncommitted());
    }

    Result result(RunRecord record) {
        return records.result(record);
    }

    static Usage usage(List<RunRecord> runs) {
        return runs.stream()
                .map(record -> record.conversations().usage().toUsage())
                .reduce(Usage.NONE, Usage::plus);
    }
}
