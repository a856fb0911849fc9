package dev.outpost.recorded;

import dev.outpost.catalog.Providers;
import dev.outpost.event.Event;
import dev.outpost.gate.SecretGuard;
import dev.outpost.io.HostFailures;
import dev.outpost.lifecycle.Dispatch;
import dev.outpost.lifecycle.MailboxServer;
import dev.outpost.lifecycle.Recovery;
import dev.outpost.provider.Host;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.report.StoredReport;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.Delivery;
import dev.outpost.run.DiffOptions;
import dev.outpost.run.FileChange;
import dev.outpost.run.LandOptions;
import dev.outpost.run.PushOptions;
import dev.outpost.run.Retention;
import dev.outpost.run.Run;
import dev.outpost.run.RunChain;
import dev.outpost.run.RunFilter;
import dev.outpost.run.RunReport;
import dev.outpost.run.Runs;
import dev.outpost.run.Spending;
import dev.outpost.state.RunRecord;
import dev.outpost.store.Chain;
import dev.outpost.store.LogReader;
import dev.outpost.store.RunLookup;
import dev.outpost.store.RunStore;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** {@link Runs} over the state directory. Whatever changes a run first becomes its owner. */
public final class RecordedRuns implements Runs {
    private final Dispatch dispatch;
    private final Host host;
    private final RunStore store;
    private final Path here;
    private final AroundLanding aroundLanding;

    /** What else follows from the landing of a run. */
    public interface AroundLanding {
        Result land(RunRecord record, Supplier<Result> landing);
    }

    public RecordedRuns(Dispatch dispatch) {
        this(dispatch, (record, landing) -> landing.get());
    }

    public RecordedRuns(Dispatch dispatch, AroundLanding aroundLanding) {
        this(dispatch, aroundLanding, Path.of(""));
    }

    private RecordedRuns(Dispatch dispatch, AroundLanding aroundLanding, Path here) {
        this.aroundLanding = aroundLanding;
        this.here = here;
        this.dispatch = dispatch;
        host = dispatch.host();
        store = new RunStore(host);
    }

    @Override
    public Runs in(Path directory) {
        return new RecordedRuns(dispatch, aroundLanding, directory);
    }

    private String id(String run) {
        return HostFailures.guard(() -> new RunLookup(store, here).id(run));
    }

    /** The id that the user was given still stands for the work after a restart. */
    private String carriedOn(String run) {
        return HostFailures.guard(() -> RunLookup.afterInterruptions(store, id(run)));
    }

    private RunRecord find(String run) {
        return store.find(id(run));
    }

    @Override
    public List<Result> list(RunFilter filter) {
        return HostFailures.guard(() -> new Overview(host, filter).runs());
    }

    @Override
    public List<RunChain> chains(RunFilter filter) {
        return HostFailures.guard(() -> new Overview(host, filter).chains());
    }

    @Override
    public List<Spending> usage(RunFilter filter) {
        return HostFailures.guard(() -> new Overview(host, filter).spending());
    }

    @Override
    public Run join(String run) {
        return new JoinedRun(dispatch, id(run), Optional.empty());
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
        return read(
                run,
                Function.identity(),
                record -> new LaterChanges(host).applyTo(List.of(record)).get(0).result());
    }

    @Override
    public RunReport report(String run) {
        return read(
                run,
                StoredReport::new,
                record -> new StoredReport(
                        host,
                        new Chain(new LaterChanges(host)
                                .applyTo(Chain.of(store, record).runs()))));
    }

    private <T> T read(String run, Function<Result, T> damaged, Function<RunRecord, T> whole) {
        String id = id(run);
        return HostFailures.guard(() -> {
            RunRecord record;
            try {
                record = store.find(id);
            } catch (OutpostException e) {
                if (e.code() != ErrorCode.RECORD_DAMAGED) {
                    throw e;
                }
                return damaged.apply(new DamagedRun(host, id).result());
            }
            return whole.apply(record);
        });
    }

    @Override
    public void log(String run, long cursor, Consumer<Event> listener) {
        HostFailures.run(() -> new LogReader(store, find(run).id(), cursor, listener).read(false));
    }

    @Override
    public void follow(String run, long cursor, Consumer<Event> listener) {
        HostFailures.run(() -> new LogReader(store, find(run).id(), cursor, listener).read(true));
    }

    @Override
    public void diff(String run, DiffOptions options, OutputStream patch) {
        HostFailures.run(() -> {
            RunRecord record = find(run);
            new WorkDiff(host, Chain.of(store, record), options).write(() -> provider(record), patch);
        });
    }

    @Override
    public List<FileChange> changes(String run, DiffOptions.Scope scope) {
        return PatchSplitter.split(patch -> diff(run, DiffOptions.defaults().withScope(scope), patch));
    }

    @Override
    public Delivery steer(String run, String text) {
        return HostFailures.guard(() -> MailboxServer.steer(store, carriedOn(run), text));
    }

    @Override
    public Result cancel(String run) {
        String id = carriedOn(run);
        HostFailures.run(() -> {
            if (!store.isOwned(id) && !store.isDamaged(id) && LaterRecovery.awaitsResumption(store.find(id))) {
                recover(id);
            } else {
                MailboxServer.cancel(store, id);
            }
        });
        return get(id);
    }

    @Override
    public int attach(String run) {
        return HostFailures.guard(() -> LiveShell.open(host, find(run)));
    }

    @Override
    public Result land(String run, LandOptions options) {
        return HostFailures.guard(() -> {
            RunRecord record = find(run);
            return aroundLanding.land(
                    record, () -> deliver(record.id(), options, later -> new LaterLanding(later).land()));
        });
    }

    @Override
    public Result push(String run, PushOptions options) {
        return deliver(id(run), options.gates(), later -> new LaterPush(later, options.branch()).push());
    }

    private Result deliver(String id, LandOptions options, Function<LaterDelivery, Result> action) {
        return new TakeOver(host).of(id, options.listener(), (run, cancellation) -> {
            try (MailboxServer mailbox = new MailboxServer(run)) {
                mailbox.direct(cancellation, null, true);
                return action.apply(new LaterDelivery(run, dispatch.features(), options, cancellation));
            }
        });
    }

    @Override
    public Result discard(String run) {
        return new TakeOver(host).of(id(run), event -> {}, (owned, cancellation) -> new Discarding(owned).discard());
    }

    @Override
    public List<Path> export(String run, Path bundle) {
        return export(run, bundle, false);
    }

    @Override
    public List<Path> exportWithSecrets(String run, Path bundle) {
        return export(run, bundle, true);
    }

    private List<Path> export(String name, Path bundle, boolean withSecrets) {
        return new TakeOver(host).of(id(name), event -> {}, (run, cancellation) -> {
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
        return new LaterRecovery(dispatch).recover(id(run), RecordedRuns::provider, listener, false);
    }

    @Override
    public Result recover(String run, SandboxProvider provider) {
        return new LaterRecovery(dispatch).recover(id(run), record -> provider, event -> {}, false);
    }

    @Override
    public List<Result> prunable(Retention retention) {
        return HostFailures.guard(new OldRuns(host, retention)::list);
    }

    @Override
    public List<Result> prune(Retention retention) {
        return HostFailures.guard(new OldRuns(host, retention)::prune);
    }

    static SandboxProvider provider(RunRecord record) {
        return Providers.recorded(record.sandbox().provider());
    }
}
