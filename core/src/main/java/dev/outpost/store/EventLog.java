package dev.outpost.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.event.Event;
import dev.outpost.event.Phase;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Masks a run's events, appends them to its log, and passes them to the listener. A failure of either never fails the run. */
public final class EventLog implements AutoCloseable {
    private static final int LONGEST_TEXT = 1 << 16;
    private static final long OUTPUT_LIMIT = 32L << 20;
    private static final List<String> TEXTS = List.of("text", "name", "destination");

    private final Path file;
    private final Secrets secrets;
    private final Consumer<Event> listener;
    private final ListenerQueue queue = new ListenerQueue();
    private @Nullable OutputStream out;
    private @Nullable Phase phase;
    private long length;
    private boolean complained;

    EventLog(Path file, Secrets secrets, Consumer<Event> listener) {
        this.file = file;
        this.secrets = secrets;
        this.listener = listener;
    }

    public synchronized void emit(Event event) {
        ObjectNode json =
                withTexts(event.stored(), secrets::mask).put("at", Instant.now().toString());
        boolean alwaysLogged = event instanceof Event.PhaseStarted || event instanceof Event.RunEnded;
        boolean hadRoom = length < OUTPUT_LIMIT;
        if (hadRoom || alwaysLogged) {
            append(json.deepCopy());
        }
        queue.add(Event.read(json.put("cursor", length)).orElseThrow(), listener);
        if (hadRoom && length >= OUTPUT_LIMIT && !alwaysLogged) {
            append(new Event.Notice("The log has reached 32 MB, and keeps no further output.").stored());
        }
    }

    public synchronized void phase(Phase next) {
        // Several checks in a row are one phase.
        if (next != Phase.CHECKING || phase != next) {
            emit(new Event.PhaseStarted(next));
        }
        phase = next;
    }

    public void notice(String message) {
        emit(new Event.Notice(message));
    }

    /** Whether this owner has added to the log. */
    public synchronized boolean hasLogged() {
        return length > 0;
    }

    /** Waits until the listener has had the events so far. */
    public void drain() {
        queue.drain();
    }

    private void append(ObjectNode json) {
        UnaryOperator<String> shorten =
                text -> text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + " [...]" : text;
        if (json.get("run") instanceof ObjectNode run) {
            withTexts(run, shorten);
        }
        byte[] line = (withTexts(json, shorten) + "\n").getBytes(UTF_8);
        try {
            if (out == null) {
                out = open();
            }
            out.write(line);
            length += line.length;
        } catch (IOException e) {
            complain(e);
            close();
        }
    }

    /** A crash or a full disk may have cut the last line short, and the next must not be joined to it. */
    private OutputStream open() throws IOException {
        try (RandomAccessFile log = new RandomAccessFile(file.toFile(), "rw")) {
            if (log.length() > 0) {
                log.seek(log.length() - 1);
                if (log.read() != '\n') {
                    log.write('\n');
                }
            }
            length = log.length();
        }
        return new FileOutputStream(file.toFile(), true);
    }

    private static ObjectNode withTexts(ObjectNode json, UnaryOperator<String> change) {
        TEXTS.stream()
                .filter(json::has)
                .forEach(key -> json.put(key, change.apply(json.path(key).asString())));
        return json;
    }

    private void complain(IOException cause) {
        if (!complained) {
            complained = true;
            System.getLogger("dev.outpost")
                    .log(System.Logger.Level.WARNING, "The event log could not be written: " + cause);
        }
    }

    @Override
    public synchronized void close() {
        OutputStream open = out;
        try (open) {
            out = null;
        } catch (IOException e) {
            complain(e);
        }
    }
}
