package dev.outpost.recorded;

import dev.outpost.event.Event;
import dev.outpost.io.HostFailures;
import dev.outpost.io.Threads;
import dev.outpost.lifecycle.Dispatch;
import dev.outpost.lifecycle.MailboxServer;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.run.Delivery;
import dev.outpost.run.Run;
import dev.outpost.store.LogReader;
import dev.outpost.store.RunLookup;
import dev.outpost.store.RunStore;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A handle on a run through its record, whichever process owns it. */
public final class JoinedRun implements Run {
    private final RecordedRuns runs;
    private final RunStore store;
    private final String id;
    private final Optional<Consumer<Event>> listener;
    private String current;
    private Optional<LogReader> log;

    /** The listener gets the logged events, from the first, while someone waits for the run. */
    public JoinedRun(Dispatch dispatch, String id, Optional<Consumer<Event>> listener) {
        this.id = id;
        this.listener = listener;
        runs = new RecordedRuns(dispatch);
        store = new RunStore(dispatch.host());
        current = id;
        log = listener.map(present -> new LogReader(store, id, 0, present));
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public boolean isOwnedHere() {
        return false;
    }

    @Override
    public Delivery steer(String text) {
        return runs.steer(id, text);
    }

    @Override
    public void cancel() {
        HostFailures.run(() -> MailboxServer.askToCancel(store, current()));
    }

    @Override
    public Result await() {
        return await(ChronoUnit.FOREVER.getDuration()).orElseThrow();
    }

    @Override
    public Optional<Result> await(Duration limit) {
        return HostFailures.guard(() -> Threads.poll(limit, this::ended)).map(JoinedRun::succeeded);
    }

    @Override
    public CompletableFuture<Result> future() {
        return Threads.call("future", this::await);
    }

    private synchronized String current() {
        String latest = RunLookup.afterInterruptions(store, current);
        if (!latest.equals(current)) {
            current = latest;
            log = listener.map(present -> new LogReader(store, latest, 0, present));
        }
        return current;
    }

    private synchronized Optional<Result> ended() {
        String run = current();
        boolean settled = store.isSettled(run);
        log.ifPresent(reader -> reader.read(false));
        return settled ? Optional.of(runs.get(run)) : Optional.empty();
    }

    private static Result succeeded(Result run) {
        if (run.error().isEmpty() && run.status() != Status.ABANDONED) {
            return run;
        }
        throw run.error()
                .map(OutpostException::new)
                .orElseGet(() -> new OutpostException(
                        ErrorCode.INTERRUPTED,
                        "The process that was running run " + run.id() + " died.",
                        "Save its work and carry on: ‹outpost recover --resume " + run.id() + "›"))
                .withResult(run);
    }
}
