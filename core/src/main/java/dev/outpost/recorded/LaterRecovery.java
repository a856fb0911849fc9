package dev.outpost.recorded;

import dev.outpost.event.Event;
import dev.outpost.io.HostFailures;
import dev.outpost.lifecycle.Dispatch;
import dev.outpost.lifecycle.Recovery;
import dev.outpost.provider.Host;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.result.Result;
import dev.outpost.state.RunRecord;
import dev.outpost.state.Step;
import dev.outpost.store.OwnedRun;
import dev.outpost.store.RunIndex;
import dev.outpost.store.RunStore;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Recovers runs on request, and finds those that a restart should carry on with. */
public record LaterRecovery(Dispatch dispatch) {
    /** Recovers a run that may still be resumed along with all others. After any other recovery, the user decides. */
    public Result forResumption(String id) {
        return recover(id, RecordedRuns::provider, event -> {}, true);
    }

    /** The ids of the interrupted runs that nobody has resumed, delivered or dealt with, oldest first. */
    public List<String> awaitingResumption() {
        RunStore store = new RunStore(dispatch.host());
        RunIndex index = new RunIndex(store);
        List<String> unresumed =
                store.ids().stream().filter(id -> index.successor(id).isEmpty()).toList();
        return new Listing(dispatch.host())
                .of(unresumed, LaterRecovery::awaitsResumption, damaged -> false).stream()
                        .filter(run -> (run.awaitsPush()
                                        || (run.deliveredTo().isEmpty()
                                                && run.pushedTo().isEmpty()))
                                && !run.needsRecovery())
                        .sorted(Comparator.comparing(Result::startedAt))
                        .map(Result::id)
                        .toList();
    }

    static boolean awaitsResumption(RunRecord record) {
        return record.schedule().resumable()
                && record.wasInterrupted()
                && record.leftover().continuedBy() == null;
    }

    Result recover(
            String id,
            Function<RunRecord, SandboxProvider> provider,
            Consumer<Event> listener,
            boolean staysResumable) {
        Host host = dispatch.host();
        RunStore store = new RunStore(host);
        HostFailures.run(() -> {
            if (store.isDamaged(id)) {
                OwnedRun.replaceDamaged(
                        host,
                        id,
                        () -> new DamagedRun(host, id)
                                .rebuilt(new Listing(host)
                                        .of(store.ids()).stream().map(Result::repository)));
            }
        });
        return new TakeOver(host).of(id, listener, (run, cancellation) -> {
            if (run.record().nextStep() != Step.NOTHING) {
                Recovery.recover(run, dispatch.features(), provider.apply(run.record()), cancellation);
            }
            if (!staysResumable && awaitsResumption(run.record())) {
                run.update(record -> record.with(record.schedule().withResumable(false)));
            }
            return run.record().result();
        });
    }
}
