package dev.outpost.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.FileTrees;
import dev.outpost.io.HostFailures;
import dev.outpost.io.Json;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Each time that a run's check ran. It lies beside the record, which a listing of many runs has to read. */
public final class CheckLog {
    private CheckLog() {}

    /**
     * One such time.
     *
     * @param status absent if the check was stopped
     */
    public record Entry(
            String command,
            String commit,
            String start,
            long millis,
            @Nullable Integer status,
            String output) {}

    public static void add(
            OwnedRun run, String command, String commit, Instant start, @Nullable Integer status, String output) {
        Entry entry = new Entry(
                run.secrets().mask(command),
                commit,
                start.toString(),
                Duration.between(start, Instant.now()).toMillis(),
                status,
                run.secrets().mask(output));
        // The line break comes first, so that it ends a line that a crash has cut.
        try (OutputStream out = new FileOutputStream(file(run.store(), run.id()).toFile(), true)) {
            out.write(("\n" + Json.MAPPER.writeValueAsString(entry)).getBytes(UTF_8));
        } catch (IOException e) {
            run.note("The output of its check could not be stored. "
                    + HostFailures.from(e).message());
        }
    }

    /** Oldest first. */
    public static List<Entry> read(RunStore store, String id) {
        return FileTrees.readIfPresent(file(store, id))
                .lines()
                .flatMap(line -> Json.parseObject(line).stream())
                .map(json -> Json.MAPPER.treeToValue(json, Entry.class))
                .toList();
    }

    private static Path file(RunStore store, String id) {
        return store.directory(id).resolve("checks.jsonl");
    }
}
