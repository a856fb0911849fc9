package dev.outpost.recorded;

import dev.outpost.io.Links;
import dev.outpost.provider.Host;
import dev.outpost.result.Result;
import dev.outpost.result.Usage;
import dev.outpost.run.RunChain;
import dev.outpost.run.RunFilter;
import dev.outpost.run.Spending;
import dev.outpost.state.RecordTexts;
import dev.outpost.state.RunRecord;
import dev.outpost.store.RunIndex;
import dev.outpost.store.RunStore;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Lists and sums the runs that a filter lets through, and reads no more records than it needs to. */
final class Overview {
    private final Host host;
    private final RunFilter filter;
    private final RunIndex index;

    private record Chain(List<Result> runs) implements RunChain {}

    private record Sum(LocalDate day, Path repository, String agent, int runs, Usage usage, long unpricedTokens)
            implements Spending {
        Sum plus(Sum other) {
            return new Sum(
                    day,
                    repository,
                    agent,
                    runs + other.runs,
                    usage.plus(other.usage),
                    unpricedTokens + other.unpricedTokens);
        }
    }

    Overview(Host host, RunFilter filter) {
        this.host = host;
        this.filter = filter;
        index = new RunIndex(new RunStore(host));
    }

    List<Result> runs() {
        return matching(entry -> true);
    }

    List<RunChain> chains() {
        List<Result> latest = matching(entry -> index.successor(entry.id()).isEmpty());
        Map<String, Optional<Result>> earlier = new HashMap<>();
        Function<String, Optional<Result>> read =
                id -> new Listing(host).of(List.of(id)).stream().findFirst();
        return latest.stream()
                .<RunChain>map(last -> {
                    Deque<Result> runs = new ArrayDeque<>();
                    for (Optional<Result> run = Optional.of(last);
                            run.isPresent();
                            run = run.get().resumes().flatMap(id -> earlier.computeIfAbsent(id, read))) {
                        runs.addFirst(run.get());
                    }
                    return new Chain(List.copyOf(runs));
                })
                .toList();
    }

    List<Spending> spending() {
        Map<List<Object>, Sum> sums = new HashMap<>();
        for (Result run : runs()) {
            LocalDate day = LocalDate.ofInstant(run.startedAt(), ZoneId.systemDefault());
            run.usageByAgent()
                    .forEach((agent, usage) -> sums.merge(
                            List.of(day, run.repository(), agent),
                            new Sum(
                                    day,
                                    run.repository(),
                                    agent,
                                    1,
                                    usage,
                                    usage.costUsd().isPresent() ? 0 : usage.total()),
                            Sum::plus));
        }
        return sums.values().stream()
                .sorted(Comparator.comparing(Sum::day)
                        .thenComparing(Sum::repository)
                        .thenComparing(Sum::agent))
                .map(Spending.class::cast)
                .toList();
    }

    private List<Result> matching(Predicate<RunIndex.Entry> wanted) {
        // The checkout may be gone, and its runs are still listed.
        List<Path> roots = filter.repositories().stream()
                .map(directory -> Links.resolve(directory).target())
                .map(directory -> Links.checkoutAround(directory).orElse(directory))
                .toList();
        // The index knows no finer time.
        Instant before = filter.before().truncatedTo(ChronoUnit.MICROS);
        List<String> ids = new ArrayList<>();
        for (RunIndex.Entry entry : index.newestFirst()) {
            if (wanted.test(entry)
                    && (roots.isEmpty() || roots.stream().anyMatch(entry::isIn))
                    && !entry.startedAt().isBefore(filter.since())
                    && entry.startedAt().isBefore(before)) {
                ids.add(entry.id());
            }
        }
        // A record may be out of date, as after a merge by hand, and is then judged only once Git has been asked.
        Predicate<Result> matches = run ->
                filter.statuses().contains(run.status()) && filter.condition().test(run);
        Predicate<RunRecord> mayMatch = record -> LaterChanges.mayApplyTo(record)
                || (filter.statuses().contains(RecordTexts.status(record))
                        && filter.condition().test(record.result()));
        List<Result> found = new ArrayList<>();
        Iterator<String> rest = ids.iterator();
        // Each round asks Git, so the rounds grow.
        for (long round = filter.limit(); rest.hasNext() && found.size() < filter.limit(); round *= 2) {
            new Listing(host)
                    .of(rest, mayMatch, damaged -> true, round).stream()
                            .filter(matches)
                            .limit(filter.limit() - found.size())
                            .forEach(found::add);
        }
        return found;
    }
}
