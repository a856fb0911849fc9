package dev.outpost.store;

import dev.outpost.state.RunRecord;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Remembers the records that are not changing, so that a process which lists runs again and again reads only the others. */
final class SettledRecords {
    /** Two writes within a tick of the disk's clock would look alike. */
    private static final Duration LONGEST_TICK = Duration.ofSeconds(2);

    private static SoftReference<Map<Path, Entry>> all = new SoftReference<>(null);

    private record Entry(List<Object> stamp, RunRecord record) {}

    private SettledRecords() {}

    /** The record in this file. The reader's answer is kept only if the predicate holds for it. */
    static Optional<RunRecord> get(Path file, Supplier<Optional<RunRecord>> reader, Predicate<RunRecord> worthKeeping) {
        BasicFileAttributes attributes;
        try {
            attributes = Files.readAttributes(file, BasicFileAttributes.class);
        } catch (IOException e) {
            return reader.get();
        }
        List<Object> stamp =
                List.of(attributes.lastModifiedTime(), attributes.size(), String.valueOf(attributes.fileKey()));
        Entry known = entries().get(file);
        if (known != null && known.stamp().equals(stamp)) {
            return Optional.of(known.record());
        }
        boolean settled =
                attributes.lastModifiedTime().toInstant().plus(LONGEST_TICK).isBefore(Instant.now());
        Optional<RunRecord> record = reader.get();
        record.filter(read -> settled && worthKeeping.test(read))
                .ifPresent(read -> entries().put(file, new Entry(stamp, read)));
        return record;
    }

    private static synchronized Map<Path, Entry> entries() {
        Map<Path, Entry> entries = all.get();
        if (entries == null) {
            entries = new ConcurrentHashMap<>();
            all = new SoftReference<>(entries);
        }
        return entries;
    }
}
