package dev.outpost.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Lock;
import dev.outpost.provider.Host;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The SHA-256 checksums of the archives that successful runs saved for one cache, newest first. Every sandbox that uses a
 * cache can write to its volume, so an archive is unpacked only if the host has its checksum here.
 */
record TrustedArchives(Host host, CacheRecord cache) {
    /** Of runs that end together, the one that adds its checksum last need not be the last to replace the archive. */
    private static final int MOST = 100;

    /** Marks the archive that a cache of state format 1 held. Any run may have saved it, with all that it had built. */
    private static final String FORMAT_1 = " format-1";

    /** What may be done with an archive. */
    enum Trust {
        NONE,
        UNPACK,
        MIGRATE
    }

    /** Call this before a cache's record is first saved. A record without a list is of state format 1. */
    void start() {
        locked(() -> {
            if (CacheRecord.read(cache.directory(host)).isEmpty()) {
                write(Stream.empty());
            }
        });
    }

    /** Call this before any agent runs with the cache. The checksum is empty if there is no archive. */
    Trust of(String checksum) {
        locked(() -> {
            if (!Files.exists(file())) {
                write(checksum.isEmpty() ? Stream.empty() : Stream.of(checksum + FORMAT_1));
            }
        });
        List<String> all = all().toList();
        if (all.contains(checksum)) {
            return Trust.UNPACK;
        }
        return all.contains(checksum + FORMAT_1) ? Trust.MIGRATE : Trust.NONE;
    }

    void add(String checksum) {
        locked(() -> write(Stream.concat(Stream.of(checksum), all()).distinct().limit(MOST)));
    }

    private void locked(Runnable step) {
        Lock lock = Lock.acquire(CacheRecord.all(host).resolve("lock"));
        try (lock) {
            step.run();
        }
    }

    private void write(Stream<String> lines) {
        FileTrees.createPrivate(cache.directory(host));
        FileTrees.replace(
                file(),
                lines.map(line -> line + "\n").collect(Collectors.joining()).getBytes(UTF_8));
    }

    private Stream<String> all() {
        return FileTrees.readIfPresent(file()).lines();
    }

    private Path file() {
        return cache.directory(host).resolve("checksums");
    }
}
