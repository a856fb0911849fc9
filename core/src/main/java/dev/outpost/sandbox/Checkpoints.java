package dev.outpost.sandbox;

import dev.outpost.io.HostFailures;
import dev.outpost.io.Threads;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Collector;
import dev.outpost.workspace.Guest;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Fetches a remote sandbox's work at intervals, because its disk may end with it. */
final class Checkpoints implements AutoCloseable {
    private final Thread thread;
    private final CountDownLatch closed = new CountDownLatch(1);

    Checkpoints(OwnedRun run, Guest guest, Fetching fetching, Duration interval) {
        thread = Threads.start("checkpoints", () -> {
            try {
                boolean failing = false;
                while (!closed.await(interval.toMillis(), TimeUnit.MILLISECONDS)) {
                    try {
                        CollectedWork.record(
                                run,
                                new Collector(run.host(), run.plan())
                                        .collect(
                                                fetching.other(guest),
                                                run.record().work().parts()),
                                true);
                        new Transcripts(run, fetching.conversations(guest.lease())).save();
                        failing = false;
                    } catch (RuntimeException e) {
                        // One failure is common: the agent deletes a file while Git reads it.
                        if (failing && closed.getCount() > 0) {
                            run.events()
                                    .notice("The work could not be checkpointed: "
                                            + HostFailures.from(e).message());
                        }
                        failing = true;
                    }
                }
            } catch (InterruptedException e) {
                // Nothing interrupts this thread.
            }
        });
    }

    /** Waits for a checkpoint that is under way, since what it brings need not be sent again. */
    @Override
    public void close() {
        closed.countDown();
        Threads.join(Threads.call("checkpoints-end", () -> {
            thread.join();
            return true;
        }));
    }
}
