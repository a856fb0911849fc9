package dev.outpost.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Lock;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.state.RunRecord;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds runs by what never changes about them, without reading every record. Its file is only a cache: a run that it lacks is
 * read, and one that is gone is dropped. An instance is a snapshot.
 */
public final class RunIndex {
    /** Fewer records are read as quickly as the file is written. */
    private static final int NEW_RUNS_WORTH_SAVING = 20;

    private static final int FIELDS = 6;

    private final List<Entry> newestFirst;
    private final Map<String, Entry> successors = new HashMap<>();

    /** One run. Its texts are URL-encoded, and empty where it has none. */
    public record Entry(String id, long startedMicros, String root, String branch, String resumes, String name) {
        public Instant startedAt() {
            return Instant.EPOCH.plus(startedMicros, ChronoUnit.MICROS);
        }

        public boolean isIn(Path checkout) {
            return root.equals(encoded(checkout.toString()));
        }

        public boolean isNamed(String text) {
            return !name.isEmpty() && name.equals(encoded(text));
        }

        /** Empty if it has none. */
        String givenName() {
            return URLDecoder.decode(name, UTF_8);
        }

        boolean isOn(String text) {
            return !branch.isEmpty() && branch.equals(encoded(text));
        }

        private String line() {
            return String.join(" ", id, Long.toString(startedMicros), root, branch, resumes, name) + "\n";
        }
    }

    public RunIndex(RunStore store) {
        Set<String> unread = new HashSet<>(store.ids());
        List<Entry> entries = new ArrayList<>();
        for (String line : FileTrees.readIfPresent(store.indexFile()).split("\n", -1)) {
            parse(line).filter(entry -> unread.remove(entry.id())).ifPresent(entries::add);
        }
        List<Entry> damaged = new ArrayList<>();
        for (String id : unread) {
            try {
                store.read(id).map(RunIndex::entry).ifPresent(entries::add);
            } catch (OutpostException e) {
                // Any other is a record of a later release, and asking for it by its id says so.
                if (e.code() == ErrorCode.RECORD_DAMAGED) {
                    damaged.add(new Entry(id, micros(store.createdAt(id)), "", "", "", ""));
                }
            }
        }
        Comparator<Entry> order = (one, other) -> Long.compare(other.startedMicros(), one.startedMicros());
        if (unread.size() - damaged.size() >= NEW_RUNS_WORTH_SAVING) {
            entries.sort(order);
            save(store.indexFile(), entries);
        }
        entries.addAll(damaged);
        entries.sort(order);
        newestFirst = Collections.unmodifiableList(entries);
        for (Entry entry : entries) {
            if (!entry.resumes().isEmpty()) {
                successors.putIfAbsent(entry.resumes(), entry);
            }
        }
    }

    public List<Entry> newestFirst() {
        return newestFirst;
    }

    /** The newest run that resumes this one. */
    public Optional<String> successor(String id) {
        return Optional.ofNullable(successors.get(id)).map(Entry::id);
    }

    private static Entry entry(RunRecord record) {
        return new Entry(
                record.id(),
                micros(Instant.parse(record.identity().startedAt())),
                encoded(record.plan().root().location().root()),
                encoded(record.plan().root().branch()),
                encoded(record.identity().resumes()),
                encoded(record.names().own()));
    }

    private static Optional<Entry> parse(String line) {
        String[] fields = line.split(" ", -1);
        try {
            return fields.length == FIELDS
                    ? Optional.of(
                            new Entry(fields[0], Long.parseLong(fields[1]), fields[2], fields[3], fields[4], fields[5]))
                    : Optional.empty();
        } catch (NumberFormatException damaged) {
            return Optional.empty();
        }
    }

    private static void save(Path file, List<Entry> entries) {
        try {
            Lock.tryAcquire(file.resolveSibling("index.lock")).ifPresent(lock -> {
                try (lock) {
                    FileTrees.replace(
                            file,
                            entries.stream()
                                    .map(Entry::line)
                                    .collect(Collectors.joining())
                                    .getBytes(UTF_8));
                }
            });
        } catch (UncheckedIOException e) {
            // On a full or read-only disk the next command reads the records again.
        }
    }

    private static long micros(Instant at) {
        return TimeUnit.SECONDS.toMicros(at.getEpochSecond()) + at.getNano() / 1000;
    }

    private static String encoded(@Nullable String text) {
        return text == null ? "" : URLEncoder.encode(text, UTF_8);
    }
}
