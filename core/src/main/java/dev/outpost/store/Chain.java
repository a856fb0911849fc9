package dev.outpost.store;

import dev.outpost.state.RunRecord;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;

/** A run and the earlier runs that it resumes, oldest first, as far back as their records can be read. */
public record Chain(List<RunRecord> runs) {
    public static Chain of(OwnedRun run) {
        return of(run.store(), run.record());
    }

    public static Chain of(RunStore store, RunRecord last) {
        Deque<RunRecord> runs = new ArrayDeque<>();
        for (Optional<RunRecord> run = Optional.of(last);
                run.isPresent();
                run = Optional.ofNullable(run.get().identity().resumes())
                        .filter(id -> !store.isDamaged(id))
                        .flatMap(store::observe)) {
            runs.addFirst(run.get());
        }
        return new Chain(List.copyOf(runs));
    }

    public RunRecord first() {
        return runs.get(0);
    }

    public RunRecord last() {
        return runs.get(runs.size() - 1);
    }

    /** The end of the chain that is one piece of work. What had reached the user's branch before is another. */
    public Chain sameWork() {
        return endWhile(
                (earlier, later) -> earlier.leftover().continuedBy() != null || later.sharesBranchWith(earlier));
    }

    /** The end of the chain whose work the last run alone answers for. */
    public Chain takenOver() {
        return endWhile((earlier, later) -> later.id().equals(earlier.leftover().continuedBy()));
    }

    /** The runs before this end of the chain, if there are any. */
    public Optional<Chain> before(Chain end) {
        return Optional.of(runs.subList(0, runs.size() - end.runs.size()))
                .filter(rest -> !rest.isEmpty())
                .map(Chain::new);
    }

    /** The commit beyond which the last run's tip has the work of all these runs. A merge of the user's branch moves it up, as do their own commits between two runs. */
    public String base() {
        return endWhile((earlier, later) -> later.sharesBranchWith(earlier)
                        && List.of(earlier.tipOnOwnBranch(), earlier.plan().base())
                                .contains(later.plan().base()))
                .first()
                .plan()
                .base();
    }

    private Chain endWhile(BiPredicate<RunRecord, RunRecord> joined) {
        int first = runs.size() - 1;
        while (first > 0 && joined.test(runs.get(first - 1), runs.get(first))) {
            first--;
        }
        return new Chain(runs.subList(first, runs.size()));
    }
}
