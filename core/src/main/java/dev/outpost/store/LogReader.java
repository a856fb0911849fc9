package dev.outpost.store;

import dev.outpost.event.Event;
import dev.outpost.io.Json;
import dev.outpost.io.Lines;
import dev.outpost.io.Threads;
import dev.outpost.json.ResultJson;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Status;
import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Reads a run's event log from a cursor, which is the number of bytes up to the end of an event's line. */
public final class LogReader {
    private static final int LONGEST_LINE = 32 << 20;

    private final RunStore store;
    private final String id;
    private final Consumer<Event> listener;
    private long cursor;
    private @Nullable Event last;

    public LogReader(RunStore store, String id, long cursor, Consumer<Event> listener) {
        this.store = store;
        this.id = id;
        this.cursor = cursor;
        this.listener = listener;
    }

    /** Passes on the logged events and, when following, those that come until the run has no owner. */
    public void read(boolean follow) {
        while (true) {
            // The owner is looked for first, so that the events it logs just before it ends are not missed.
            boolean owned = store.isOwned(id);
            readLines();
            if (!owned) {
                supplyEnd();
            }
            if (!owned || !follow) {
                return;
            }
            Threads.sleep(Duration.ofMillis(100));
        }
    }

    /** An owner that died logged no last event, and neither did a run of format 1. */
    private void supplyEnd() {
        store.observe(id)
                .filter(record -> record.status() != Status.RUNNING && !(last instanceof Event.RunEnded))
                .filter(record -> last != null || record.outcome().finishedAt() == null)
                .ifPresent(record -> {
                    ObjectNode ended = new Event.RunEnded(record.result()).stored();
                    Stream.of(
                                    record.outcome().finishedAt(),
                                    last == null ? null : last.at().toString())
                            .filter(Objects::nonNull)
                            .findFirst()
                            .ifPresent(at -> ended.put("at", at));
                    pass(ended);
                });
    }

    private void readLines() {
        Path file = store.logFile(id);
        try (InputStream in = Files.exists(file)
                ? new BufferedInputStream(new FileInputStream(file.toFile()))
                : InputStream.nullInputStream()) {
            if (cursor != 0 && (cursor < 0 || in.skip(cursor - 1) != cursor - 1 || in.read() != '\n')) {
                throw new OutpostException(
                        ErrorCode.INVALID_INPUT,
                        cursor + " is not a cursor of run " + id + ".",
                        "Give that of one of its events, or 0 for the start.");
            }
            Lines lines = new Lines(
                    LONGEST_LINE, line -> Json.parseObject(line).ifPresent(json -> pass(migrated((ObjectNode) json))));
            byte[] buffer = new byte[1 << 16];
            long position = cursor;
            for (int count; (count = in.read(buffer)) > 0; position += count) {
                int start = 0;
                for (int at = 0; at < count; at++) {
                    if (buffer[at] == '\n') {
                        cursor = position + at + 1;
                        lines.write(buffer, start, at + 1 - start);
                        start = at + 1;
                    }
                }
                lines.write(buffer, start, count - start);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void pass(ObjectNode json) {
        Event.read(json.put("cursor", cursor)).ifPresent(event -> {
            last = event;
            listener.accept(event);
        });
    }

    /** Format 1 wrote types in camel case, phases in upper case, and a cost that is absent as null. */
    private static ObjectNode migrated(ObjectNode json) {
        json.put(
                "type",
                json.path("type").asString("").replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT));
        if (json.has("phase")) {
            json.put("phase", json.path("phase").asString("").toLowerCase(Locale.ROOT));
        }
        if (json.has("usage")) {
            json.set("usage", ResultJson.usage(ResultJson.usage(json.path("usage"))));
        }
        return json;
    }
}
