package dev.outpost.recorded;

import dev.outpost.catalog.Providers;
import dev.outpost.event.Event;
import dev.outpost.gate.SecretGuard;
import dev.outpost.io.Background;
import dev.outpost.io.Cancellation;
import dev.outpost.io.HostFailures;
import dev.outpost.landing.Landing;
import dev.outpost.landing.Leftovers;
import dev.outpost.lifecycle.Dispatch;
import dev.outpost.lifecycle.MailboxServer;
import dev.outpost.lifecycle.Recovery;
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
import dev.outpost.state.RunRecord;
import dev.outpost.state.Step;
import dev.outpost.store.GroupStore;
import dev.outpost.store.LogReader;
import dev.outpost.store.OwnedRun;
import dev.outpost.store.RunStore;
import dev.outpost.workspace.SpareTrees;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** {@link Runs} over the state directory. Whatever changes a run first becomes its owner. */
public final class RecordedRuns implements Runs {
    private final Dispatch dispatch;
    private final Host host;
    private final RunStore store;

    public RecordedRuns(Dispatch dispatch) {
        this.dispatch = dispatch;
        host = dispatch.host();
        store = new RunStore(host);
    }

    @Override
    public List<Result> list() {
        return HostFailures.guard(() -> new Listing(host).of(store.ids()));
    }

    @Override
    public List<Result> needingRecovery() {
        return HostFailures.guard(
                () -> new Listing(host).of(store.unfinishedWithoutOwner(), RunRecord::needsRecovery, damaged -> true));
    }

    @Override
    public Result get(String run) {
        return HostFailures.guard(() -> {
            String id = store.findId(run);
            return store.isDamaged(id)
                    ? new DamagedRun(host, id).result()
                    : new LaterChanges(host)
                            .applyTo(List.of(store.find(id)))
                            .get(0)
                            .result();
        });
    }

    @Override
    public void log(String run, long cursor, Consumer<Event> listener) {
        HostFailures.run(() -> new LogReader(store, store.find(run).id(), cursor, listener).read(false));
    }

    @Override
    public void follow(String run, long cursor, Consumer<Event> listener) {
        HostFailures.run(() -> new LogReader(store, store.find(run).id(), cursor, listener).read(true));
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
        return HostFailures.guard(
                () -> MailboxServer.steer(store, store.find(run).id(), text));
    }

    @Override
    public Result cancel(String run) {
        HostFailures.run(() -> MailboxServer.cancel(store, store.findId(run)));
        return get(run);
    }

    @Override
    public int attach(String run) {
        return HostFailures.guard(() -> LiveShell.open(host, store.find(run)));
    }

    /** Lands a run that passed its check, unless the branch has moved so that the merge needs one, or has a conflict. */
    public boolean landIfChecked(String id) {
        return owning(id, event -> {}, (run, cancellation) -> {
            try {
                if (run.record().landing().landed() == null) {
                    Recovery.recallSecrets(run);
                    Landing landing = Landing.afterTurn(run, dispatch.features().recordedGates(run), cancellation);
                    landing.admit();
                    landing.land();
                    new Leftovers(run).settle();
                    run.update(UnaryOperator.identity());
                    run.announceEnd();
                }
                return true;
            } catch (OutpostException e) {
                run.update(record -> record.landingStopped(null));
                if (e.code() == ErrorCode.UNCHECKED || e.code() == ErrorCode.CONFLICT) {
                    return false;
                }
                throw e;
            }
        });
    }

    @Override
    public Result land(String id, LandOptions options) {
        return owning(id, options.listener(), (run, cancellation) -> {
            try (MailboxServer mailbox = new MailboxServer(run)) {
                mailbox.direct(cancellation, null, true);
                return new LaterLanding(run, dispatch, options).land(cancellation);
            }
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

    private List<Path> export(String id, Path bundle, boolean withSecrets) {
        return owning(id, event -> {}, (run, cancellation) -> {
            Recovery.requireEnded(run.record());
            if (!withSecrets) {
                new SecretGuard(run).refuseExport();
            }
            return new KeptWork(host, run.record()).export(bundle);
        });
    }

    @Override
    public Result recover(String run) {
        return recover(run, event -> {});
    }

    @Override
    public Result recover(String run, Consumer<Event> listener) {
        return recover(run, RecordedRuns::provider, listener);
    }

    @Override
    public Result recover(String run, SandboxProvider provider) {
        return recover(run, record -> provider, event -> {});
    }

    private Result recover(String name, Function<RunRecord, SandboxProvider> provider, Consumer<Event> listener) {
        String id = HostFailures.guard(() -> store.findId(name));
        HostFailures.run(() -> {
            if (store.isDamaged(id)) {
                OwnedRun.replaceDamaged(
                        host,
                        id,
                        () -> new DamagedRun(host, id).rebuilt(list().stream().map(Result::repository)));
            }
        });
        return owning(
                id,
                listener,
                (run, cancellation) -> run.record().nextStep() == Step.NOTHING
                        ? run.record().result()
                        : Recovery.recover(run, dispatch.features(), provider.apply(run.record()), cancellation));
    }

    @Override
    public List<Result> prunable(Retention retention) {
        return HostFailures.guard(() -> {
            Set<String> needed = new GroupStore(host).runsInUse(!retention.includesUnlanded());
            return new Listing(host)
                    .of(
                            store.ids().stream()
                                    .filter(id -> !needed.contains(id))
                                    .toList(),
                            record -> new Pruning(host, record, retention).isDue(),
                            damaged -> retention.includesUnlanded()
                                    && !damaged.startedAt()
                                            .plus(retention.age())
                                            .isAfter(Instant.now()));
        });
    }

    @Override
    public List<Result> prune(Retention retention) {
        List<Result> pruned = new ArrayList<>();
        for (Result old : prunable(retention)) {
            if (store.isDamaged(old.id())) {
                HostFailures.run(() -> store.own(old.id()).ifPresent(owner -> {
                    try (owner) {
                        new DamagedRun(host, old.id()).delete();
                        pruned.add(old);
                    }
                }));
                continue;
            }
            // A run that another process has taken over meanwhile is skipped.
            HostFailures.run(() -> OwnedRun.takeOver(host, old.id(), event -> {})
                    .ifPresent(run -> {
                        try (run) {
                            new Pruning(host, run.record(), retention).prune(run, () -> provider(run.record()));
                            pruned.add(old);
                        }
                    }));
        }
        HostFailures.run(new GroupStore(host)::prune);
        HostFailures.run(new SpareTrees(host)::clear);
        return List.copyOf(pruned);
    }

    private OutpostException busy(String id) {
        return new OutpostException(
                ErrorCode.BUSY,
                store.read(id)
                                .filter(record -> record.status() == Status.RUNNING)
                                .isPresent()
                        ? "Run " + id + " is still running."
                        : "Another command is landing, recovering or exporting run " + id + ".",
                "Wait for it: ‹outpost logs -f " + id + "›");
    }

    /** Acts on a thread of its own, so that an interrupt cannot cut a recovery or a landing short. */
    private <T> T owning(String name, Consumer<Event> listener, BiFunction<OwnedRun, Cancellation, T> action) {
        Cancellation cancellation = new Cancellation(Duration.ofDays(30));
        return new Background<>(cancellation, () -> {
                    String id = store.find(name).id();
                    OwnedRun run = OwnedRun.takeOver(host, id, listener).orElseThrow(() -> busy(id));
                    try (run) {
                        return action.apply(run, cancellation);
                    } catch (RuntimeException e) {
                        throw HostFailures.from(e).withResult(run.record().result());
                    } finally {
                        run.events().drain();
                    }
                })
                .await();
    }

    static SandboxProvider provider(RunRecord record) {
        return Providers.recorded(record.sandbox().provider());
    }
}
