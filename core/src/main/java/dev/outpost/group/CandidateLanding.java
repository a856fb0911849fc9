package dev.outpost.group;

import dev.outpost.io.Lock;
import dev.outpost.lifecycle.Dispatch;
import dev.outpost.recorded.RecordedRuns;
import dev.outpost.result.GroupResult;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.state.Identity;
import dev.outpost.state.RunRecord;
import dev.outpost.store.Chain;
import dev.outpost.store.GroupStore;
import dev.outpost.store.RunStore;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Makes a candidate that the user lands the winner of its speculation, and discards the others. */
public record CandidateLanding(Dispatch dispatch) implements RecordedRuns.AroundLanding {
    @Override
    public Result land(RunRecord record, Supplier<Result> landing) {
        GroupStore store = new GroupStore(dispatch.host());
        Chain chain = Chain.of(new RunStore(dispatch.host()), record).sameWork();
        if (chain.runs().stream().noneMatch(run -> run.identity().role() == Identity.Role.CANDIDATE)) {
            return landing.get();
        }
        Set<String> ids = chain.runs().stream().map(RunRecord::id).collect(Collectors.toSet());
        return store.all().entrySet().stream()
                .filter(group -> candidate(group.getValue(), ids).isPresent())
                .findFirst()
                .map(group -> landAsWinner(store, group.getKey(), group.getValue().name, ids, landing))
                .orElseGet(landing);
    }

    /** The last list of runs is not a candidate's: it is for landing the winner. */
    private static OptionalInt candidate(GroupStore.Entry entry, Set<String> ids) {
        return IntStream.range(0, entry.runs.size() - 1)
                .filter(member -> entry.runs.get(member).stream().anyMatch(ids::contains))
                .findFirst();
    }

    /** The winner is recorded first, so that a call which resumes the speculation after a crash lands no second candidate. */
    private Result landAsWinner(
            GroupStore store, Path directory, String name, Set<String> ids, Supplier<Result> landing) {
        Lock owner = store.own(directory).orElseThrow(() -> GroupDecisions.atWork(name));
        try (owner) {
            GroupStore.Entry before = store.read(directory).orElseThrow();
            GroupStore.Entry entry = store.read(directory).orElseThrow();
            int winner = candidate(entry, ids).orElseThrow();
            declare(entry, winner);
            store.save(directory, entry);
            Result landed;
            try {
                landed = landing.get();
            } catch (RuntimeException e) {
                store.save(directory, before);
                throw e;
            }
            entry.finished = true;
            entry.interrupted = false;
            entry.error = null;
            store.save(directory, entry);
            discardAllBut(winner, GroupView.of(dispatch.host(), entry, false));
            return landed;
        }
    }

    /** Runs that tried to land an earlier winner stay with that candidate. */
    private static void declare(GroupStore.Entry entry, int winner) {
        if (entry.winner != null && entry.winner != winner) {
            List<String> landings = entry.runs.get(entry.runs.size() - 1);
            entry.runs.get(entry.winner).addAll(landings);
            landings.clear();
        }
        entry.winner = winner;
    }

    private void discardAllBut(int winner, GroupResult speculation) {
        for (int member = 0; member < speculation.members().size(); member++) {
            try {
                if (member != winner) {
                    speculation
                            .members()
                            .get(member)
                            .run()
                            .filter(GroupDecisions::isDiscardable)
                            .ifPresent(run -> GroupDecisions.discard(new RecordedRuns(dispatch), run));
                }
            } catch (OutpostException inUse) {
                // The winner has landed. A candidate that someone is working on stays as it is, and the speculation
                // shows that.
            }
        }
    }
}
