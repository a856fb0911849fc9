package dev.outpost.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.event.Event;
import dev.outpost.result.ErrorCode;
import dev.outpost.run.Runs;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Sends a run's log as server-sent events, whose ids are the cursors. */
final class EventStreams implements Handler {
    static final int MOST = 256;

    private static final long PAUSE_MILLIS = 200;

    /** Only a write shows that the reader has gone. */
    private static final int PAUSES_UNTIL_HEARTBEAT = 10;

    private final Visible visible;
    private final Semaphore places = new Semaphore(MOST);
    private final CountDownLatch ending = new CountDownLatch(1);

    EventStreams(Visible visible) {
        this.visible = visible;
    }

    @Override
    public void handle(Context request) throws InterruptedException {
        String last = request.header("Last-Event-ID");
        long cursor = last != null
                ? Query.number("Last-Event-ID", last, 0, Long.MAX_VALUE)
                : Query.of(request, "after").number("after", 0, Long.MAX_VALUE).orElse(0L);
        Subscriber reader = new Subscriber(visible.run(request), cursor, request.res());
        if (!places.tryAcquire()) {
            request.header("Retry-After", "5");
            throw new Refusal(
                    429,
                    ErrorCode.BUSY,
                    MOST + " streams of events are open, which is the limit.",
                    "Close some, and try again.");
        }
        try {
            stream(reader);
        } catch (RuntimeException e) {
            // A stream that ends without its "end" was cut, and its reader comes back.
            if (reader.out == null) {
                throw e;
            }
        } finally {
            places.release();
        }
    }

    void end() {
        ending.countDown();
    }

    private void stream(Subscriber reader) throws InterruptedException {
        Runs runs = visible.runs();
        for (int pauses = 0; ; pauses++) {
            runs.log(reader.run, reader.cursor, reader::send);
            if (reader.sawEnd || pauses % PAUSES_UNTIL_HEARTBEAT == 0) {
                reader.write(":\n\n");
                reader.flush();
                if (runs.get(reader.run).status().hasEnded()) {
                    break;
                }
            }
            reader.flush();
            if (ending.await(PAUSE_MILLIS, TimeUnit.MILLISECONDS)) {
                return;
            }
        }
        // The owner may still be logging its last events, or a landing's.
        runs.follow(reader.run, reader.cursor, event -> {
            reader.send(event);
            reader.flush();
        });
        reader.write("event: end\ndata: " + runs.get(reader.run).toJson() + "\n\n");
        reader.flush();
    }

    /** One connection. Its answer begins with the first write, so that a wrong cursor is still an error. */
    private static final class Subscriber {
        private final String run;
        private final HttpServletResponse response;
        private long cursor;
        private boolean sawEnd;
        private @Nullable OutputStream out;

        Subscriber(String run, long cursor, HttpServletResponse response) {
            this.run = run;
            this.cursor = cursor;
            this.response = response;
        }

        /** The last event of an owner that died is not in the log, and has no cursor of its own. The "end" stands for it. */
        void send(Event event) {
            sawEnd = event instanceof Event.RunEnded;
            if (event.cursor() > cursor) {
                cursor = event.cursor();
                write("id: " + cursor + "\ndata: " + event.toJson() + "\n\n");
            }
        }

        void write(String text) {
            try {
                if (out == null) {
                    response.setContentType("text/event-stream");
                    response.setHeader("X-Accel-Buffering", "no");
                    out = response.getOutputStream();
                }
                out.write(text.getBytes(UTF_8));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        void flush() {
            try {
                response.flushBuffer();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
