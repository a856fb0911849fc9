package dev.outpost.lifecycle;

import dev.outpost.io.Cancellation;
import dev.outpost.io.Threads;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.run.Delivery;
import dev.outpost.store.Mailbox;
import dev.outpost.store.OwnedRun;
import dev.outpost.store.RunStore;
import dev.outpost.turn.Interaction;
import dev.outpost.turn.Steering;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Lets other processes steer and cancel what a session is doing. Both ends of that exchange are here. */
public final class MailboxServer implements AutoCloseable {
    private static final String STEER = "steer";
    private static final String CANCEL = "cancel";
    private static final String WHOLE_RUN = "run";

    private final String id;
    private final Runnable stopServing;
    private volatile @Nullable Cancellation cancellation;
    private volatile @Nullable Interaction interaction;
    private volatile boolean wholeRun = true;

    public MailboxServer(OwnedRun run) {
        id = run.plan().id();
        stopServing = new Mailbox(run.store().directory(id)).serve(this::handle);
    }

    /** Directs requests to this work from now on: a whole run, or one step in an open sandbox. */
    public void direct(Cancellation cancellation, @Nullable Interaction interaction, boolean wholeRun) {
        this.cancellation = cancellation;
        this.interaction = interaction;
        this.wholeRun = wholeRun;
    }

    private String handle(Mailbox.Request request) {
        Cancellation work = cancellation;
        Interaction agent = interaction;
        if (work != null && !work.isOver()) {
            if (request.kind().equals(CANCEL)) {
                work.cancel();
                return wholeRun ? WHOLE_RUN : "turn";
            }
            if (request.kind().equals(STEER) && agent != null) {
                return agent.steer(request.text()).name();
            }
        }
        throw request.kind().equals(STEER)
                ? Steering.tooLate(id)
                : wholeRun
                        ? finished(id)
                        : new OutpostException(
                                ErrorCode.INVALID_INPUT,
                                "Run " + id + " is an open sandbox, and no turn is under way in it.",
                                "Close it in the program that opened it.");
    }

    public static Delivery steer(RunStore store, String id, String text) {
        return new Mailbox(store.directory(id))
                .ask(new Mailbox.Request(STEER, text))
                .map(Delivery::valueOf)
                .orElseThrow(() -> Steering.tooLate(id));
    }

    /** Returns when a whole run has saved its work, and at once for a turn in an open sandbox. */
    public static void cancel(RunStore store, String id) {
        String cancelled = new Mailbox(store.directory(id))
                .ask(new Mailbox.Request(CANCEL, ""))
                .orElseThrow(() -> finished(id));
        while (cancelled.equals(WHOLE_RUN) && store.isOwned(id)) {
            Threads.sleep(Duration.ofMillis(50));
        }
    }

    /** Returns once the owner has the request. A run that is over already is left alone. */
    public static void askToCancel(RunStore store, String id) {
        try {
            new Mailbox(store.directory(id)).ask(new Mailbox.Request(CANCEL, ""));
        } catch (OutpostException e) {
            if (e.code() != ErrorCode.INVALID_INPUT) {
                throw e;
            }
        }
    }

    private static OutpostException finished(String id) {
        return new OutpostException(
                ErrorCode.INVALID_INPUT,
                "Run " + id + " has already finished.",
                "See how it ended: ‹outpost show " + id + "›");
    }

    @Override
    public void close() {
        stopServing.run();
    }
}
