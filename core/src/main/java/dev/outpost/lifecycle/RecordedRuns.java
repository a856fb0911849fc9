package dev.outpost.lifecycle;

import dev.outpost.event.Event;
import dev.outpost.io.HostFailures;
import dev.outpost.provider.Host;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.run.Delivery;
import dev.outpost.run.LandOptions;
import dev.outpost.run.Retention;
import dev.outpost.run.Runs;
import dev.outpost.store.GroupStore;
import dev.outpost.store.RunRecord;
import dev.outpost.store.RunStore;
import dev.outpost.workspace.SpareTrees;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** {@link Runs} over the state directory. Whatever changes a run first becomes its owner. */
public final class RecordedRuns implements Runs {
    private final Host host;
    private final RunStore store;

    public RecordedRuns(Host host) {
        this.host = host;
        store = new RunStore(host);
    }

    @Override
    public List<Result> list() {
        return HostFailures.guard(
                () -> readable(store.ids()).map(RunRecord::result).toList());
    }

    @Override
    public List<Result> needingRecovery() {
        return HostFailures.guard(() -> readable(store.unfinishedWithoutOwner())
                .filter(RunRecord::needsRecovery)
                .map(RunRecord::result)
                .toList());
    }

    @Override
    public Result get(String run) {
        return HostFailures.guard(() -> store.find(run).result());
    }

    @Override
    public void log(String run, Consumer<Event> listener) {
        HostFailures.run(() -> store.replay(store.find(run).id(), false, listener));
    }

    @Override
    public void follow(String run, Consumer<Event> listener) {
        HostFailures.run(() -> store.replay(store.find(run).id(), true, listener));
    }

    @Override
    public void diff(String run, OutputStream patch) {
        HostFailures.run(() -> {
            RunRecord record = store.find(run);
            new KeptWork(host, record).diff(() -> provider(record), patch);
        });
    }

    @Override
    public Delivery steer(String run, String text) {
        return HostFailures.guard(() -> Control.steer(store, store.find(run).id(), text));
    }

    @Override
    public Result cancel(String run) {
        HostFailures.run(() -> Control.cancel(store, store.find(run).id()));
        return get(run);
    }

    @Override
    public int attach(String run) {
        return HostFailures.guard(() -> Visit.shell(host, store.find(run)));
    }

    /** Lands a run that passed its check, unless the branch has moved so that the merge needs one. */
    public boolean landIfChecked(String run) {
        return owning(run, (ledger, stop) -> {
            RunRecord record = ledger.record();
            try {
                if (record.landed == null) {
                    new Landing(ledger).afterTurn(stop);
                }
            } catch (OutpostException e) {
                if (e.code() == ErrorCode.UNCHECKED || e.code() == ErrorCode.CONFLICT) {
                    return false;
                }
                throw e;
            } finally {
                ledger.save();
            }
            new Summary(ledger).settle();
            ledger.save();
            return true;
        });
    }

    @Override
    public Result land(String run, LandOptions options) {
        return owning(run, (ledger, stop) -> {
            RunRecord record = ledger.record();
            refuseUncollected(record);
            try {
                Landing.later(ledger, options, stop);
            } finally {
                new Summary(ledger).settle();
                ledger.save();
            }
            return record.result();
        });
    }

    @Override
    public List<Path> export(String run, Path bundle) {
        return export(run, bundle, false);
    }

    @Override
    public List<Path> exportWithSecrets(String run, Path bundle) {
        return export(run, bundle, true);
    }

    private List<Path> export(String run, Path bundle, boolean withSecrets) {
        return owning(run, (ledger, stop) -> {
            refuseUncollected(ledger.record());
            if (!withSecrets) {
                new SecretGuard(ledger).refuseExport();
            }
            return new KeptWork(host, ledger.record()).export(bundle);
        });
    }

    @Override
    public Result recover(String run) {
        return recover(run, RecordedRuns::provider);
    }

    @Override
    public Result recover(String run, SandboxProvider provider) {
        return recover(run, record -> provider);
    }

    private Result recover(String run, Function<RunRecord, SandboxProvider> provider) {
        return owning(run, (ledger, stop) -> {
            RunRecord record = ledger.record();
            return record.unfinished() ? Recovery.recover(ledger, provider.apply(record)) : record.result();
        });
    }

    @Override
    public List<Result> prunable(Retention retention) {
        return HostFailures.guard(() -> readable(store.ids())
                .filter(record -> new Pruning(host, record, retention).isDue())
                .map(RunRecord::result)
                .toList());
    }

    @Override
    public List<Result> prune(Retention retention) {
        List<Result> pruned = new ArrayList<>();
        for (Result run : prunable(retention)) {
            // A run that someone took over meanwhile is left to them.
            HostFailures.run(() -> Ledger.takeOver(host, run.id()).ifPresent(ledger -> {
                try (ledger) {
                    new Pruning(host, ledger.record(), retention).prune(ledger, () -> provider(ledger.record()));
                    pruned.add(run);
                }
            }));
        }
        HostFailures.run(new GroupStore(host)::prune);
        HostFailures.run(new SpareTrees(host)::clear);
        return List.copyOf(pruned);
    }

    /** One damaged record must not hide the others. Asking for it by its id says what is wrong. */
    private Stream<RunRecord> readable(List<String> ids) {
        return ids.stream()
                .flatMap(id -> {
                    try {
                        return store.observe(id).stream();
                    } catch (OutpostException e) {
                        return Stream.empty();
                    }
                })
                .sorted(Comparator.comparing((RunRecord record) -> Instant.parse(record.startedAt))
                        .reversed());
    }

    /** On a thread of its own, so that an interrupt cannot cut a recovery or a landing short. */
    private <T> T owning(String run, BiFunction<Ledger, Stop, T> action) {
        Stop stop = new Stop(Duration.ofDays(1));
        return new Background<>(stop, () -> {
                    String id = store.find(run).id();
                    Ledger ledger = Ledger.takeOver(host, id)
                            .orElseThrow(() -> new OutpostException(
                                    ErrorCode.BUSY,
                                    "Run " + id + " is still running.",
                                    "Wait for it: outpost logs -f " + id));
                    try (ledger) {
                        return action.apply(ledger, stop);
                    } catch (RuntimeException e) {
                        throw HostFailures.from(e).withResult(ledger.record().result());
                    }
                })
                .await();
    }

    private static void refuseUncollected(RunRecord record) {
        if (record.uncollected || record.status == Status.RUNNING) {
            throw notEnded(record.id());
        }
    }

    static OutpostException notEnded(String id) {
        return new OutpostException(
                ErrorCode.BUSY, "Run " + id + " was never brought to its end.", "Do that first: outpost recover " + id);
    }

    static SandboxProvider provider(RunRecord record) {
        return Providers.named(record.provider);
    }
}
