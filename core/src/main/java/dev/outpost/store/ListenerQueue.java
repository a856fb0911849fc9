package dev.outpost.store;

import dev.outpost.event.Event;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Calls a listener on a thread of its own, for one event at a time, so that it cannot hold up a run. */
public final class ListenerQueue {
    /** In characters. Past it, output is left out until the listener has caught up. */
    private static final long LONGEST_BACKLOG = 16L << 20;

    private record Waiting(Event event, Consumer<Event> listener, long size) {}

    private final Queue<Waiting> queue = new ArrayDeque<>();
    private @Nullable Thread thread;
    private long backlog;
    private long dropped;
    private boolean complained;

    public synchronized void add(Event event, Consumer<Event> listener) {
        String output = event instanceof Event.Text text
                ? text.text()
                : event instanceof Event.Output line ? line.line() : null;
        if (output != null && backlog > LONGEST_BACKLOG) {
            dropped++;
            return;
        }
        if (dropped > 0) {
            ObjectNode notice =
                    new Event.Notice("The listener fell behind, and missed " + dropped + " lines of output.").stored();
            queue.add(
                    new Waiting(Event.read(notice.put("cursor", event.cursor())).orElseThrow(), listener, 0));
            dropped = 0;
        }
        // An event takes some room even without a text.
        long size = 300L + (output == null ? 0 : output.length());
        queue.add(new Waiting(event, listener, size));
        backlog += size;
        if (thread == null) {
            thread = new Thread(this::deliver, "outpost-listener");
            thread.setDaemon(false);
            thread.start();
        }
    }

    /** Waits until the listener has had the events so far. It does not wait for itself, nor through an interrupt. */
    public void drain() {
        CountDownLatch reached = new CountDownLatch(1);
        synchronized (this) {
            if (thread == null || thread.equals(Thread.currentThread())) {
                return;
            }
            queue.add(new Waiting(new Event.Notice(""), mark -> reached.countDown(), 0));
        }
        // A caller that cancelled by an interrupt still gets the last events first.
        boolean interrupted = Thread.interrupted();
        try {
            reached.await();
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void deliver() {
        for (Waiting next = take(); next != null; next = take()) {
            try {
                next.listener().accept(next.event());
            } catch (RuntimeException | Error e) {
                if (!complained) {
                    complained = true;
                    System.getLogger("dev.outpost").log(System.Logger.Level.WARNING, "A listener failed: " + e);
                }
            }
        }
    }

    private synchronized @Nullable Waiting take() {
        Waiting next = queue.poll();
        if (next == null) {
            thread = null;
        } else {
            backlog -= next.size();
        }
        return next;
    }
}
