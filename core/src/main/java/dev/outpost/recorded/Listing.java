package dev.outpost.recorded;

import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.state.RunRecord;
import dev.outpost.store.RunStore;
import dev.outpost.store.ShortRecords;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Reads many runs as results, newest first. A damaged record hides neither its own run nor any other. */
final class Listing {
    private final Host host;
    private final ShortRecords reader;

    Listing(Host host) {
        this.host = host;
        reader = new ShortRecords(new RunStore(host));
    }

    List<Result> of(List<String> ids) {
        return of(ids, record -> true, damaged -> true);
    }

    List<Result> of(List<String> ids, Predicate<RunRecord> wanted, Predicate<DamagedRun> wantedIfDamaged) {
        return of(ids.iterator(), wanted, wantedIfDamaged, Integer.MAX_VALUE);
    }

    /** It reads no further once it has as many as the limit. */
    List<Result> of(
            Iterator<String> ids, Predicate<RunRecord> wanted, Predicate<DamagedRun> wantedIfDamaged, long limit) {
        List<RunRecord> records = new ArrayList<>();
        List<Result> results = new ArrayList<>();
        while (ids.hasNext() && records.size() + results.size() < limit) {
            String id = ids.next();
            Optional<RunRecord> record = Optional.empty();
            try {
                record = reader.observe(id);
            } catch (OutpostException e) {
                // Any other is a record of a later release, and asking for it by its id says so.
                Optional.of(new DamagedRun(host, id))
                        .filter(damaged -> e.code() == ErrorCode.RECORD_DAMAGED && wantedIfDamaged.test(damaged))
                        .ifPresent(damaged -> results.add(damaged.result()));
            }
            record.filter(wanted).ifPresent(records::add);
        }
        new LaterChanges(host).applyTo(records).forEach(record -> results.add(reader.result(record)));
        return results.stream()
                .sorted(Comparator.comparing(Result::startedAt).reversed())
                .toList();
    }
}
