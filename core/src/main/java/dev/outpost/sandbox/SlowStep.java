package dev.outpost.sandbox;

import dev.outpost.io.Threads;
import dev.outpost.store.EventLog;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Tells the user what a step is doing, if it takes more than a few seconds, until it is closed. */
public final class SlowStep implements AutoCloseable {
    private final CountDownLatch ended = new CountDownLatch(1);

    public SlowStep(EventLog events, Supplier<String> news) {
        Threads.start("slow-step", () -> {
            try {
                for (int seconds = 5; !ended.await(seconds, TimeUnit.SECONDS); seconds = Math.min(seconds + 5, 30)) {
                    synchronized (ended) {
                        if (ended.getCount() > 0) {
                            events.notice(news.get());
                        }
                    }
                }
            } catch (InterruptedException e) {
                // Nothing interrupts this thread.
            }
        });
    }

    @Override
    public void close() {
        synchronized (ended) {
            ended.countDown();
        }
    }
}
