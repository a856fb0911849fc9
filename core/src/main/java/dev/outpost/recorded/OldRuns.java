package dev.outpost.recorded;

import dev.outpost.provider.Host;
import dev.outpost.result.Result;
import dev.outpost.run.Retention;
import dev.outpost.store.GroupStore;
import dev.outpost.store.OwnedRun;
import dev.outpost.store.RunStore;
import dev.outpost.workspace.SpareTrees;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The runs that a rule gives up. */
record OldRuns(Host host, Retention retention) {
    List<Result> list() {
        GroupStore groups = new GroupStore(host);
        Set<String> needed = groups.runsInUse(!retention.includesUnlanded());
        List<Result> due = new Listing(host)
                .of(
                        new RunStore(host)
                                .ids().stream()
                                        .filter(id -> !needed.contains(id))
                                        .toList(),
                        record -> new Pruning(host, record, retention).isDue(),
                        damaged -> retention.includesUnlanded()
                                && !damaged.startedAt().plus(retention.age()).isAfter(Instant.now()));
        Set<String> kept = groups.runsBeside(due.stream().map(Result::id).collect(Collectors.toSet()));
        return due.stream().filter(run -> !kept.contains(run.id())).toList();
    }

    /** A run that another process has taken over meanwhile is skipped. */
    List<Result> prune() {
        RunStore store = new RunStore(host);
        List<Result> pruned = new ArrayList<>();
        for (Result old : list()) {
            if (store.isDamaged(old.id())) {
                store.own(old.id()).ifPresent(owner -> {
                    try (owner) {
                        new DamagedRun(host, old.id()).delete();
                        pruned.add(old);
                    }
                });
            } else {
                OwnedRun.takeOver(host, old.id(), event -> {}).ifPresent(run -> {
                    try (run) {
                        new Pruning(host, run.record(), retention)
                                .prune(run, () -> RecordedRuns.provider(run.record()));
                        pruned.add(old);
                    }
                });
            }
        }
        new GroupStore(host).prune();
        new SpareTrees(host).clear();
        return List.copyOf(pruned);
    }
}
