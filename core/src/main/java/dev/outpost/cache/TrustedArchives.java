package dev.outpost.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Lock;
import dev.outpost.provider.Host;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The SHA-256 checksums of the archives that successful runs saved for one cache, newest first. Every sandbox that uses a
 * cache can write to its volume, so an archive is unpacked only if the host has its checksum here.
 */
record TrustedArchives(Host host, CacheRecord cache) {
    /** Of runs that end together, the one that adds its checksum last need not be the last to replace the archive. */
    private static final int MOST = 100;

    boolean contains(String checksum) {
        return all().anyMatch(checksum::equals);
    }

    void add(String checksum) {
        Lock lock = Lock.acquire(CacheRecord.all(host).resolve("lock"));
        try (lock) {
            FileTrees.createPrivate(cache.directory(host));
            String lines = Stream.concat(Stream.of(checksum), all())
                    .distinct()
                    .limit(MOST)
                    .collect(Collectors.joining("\n", "", "\n"));
            FileTrees.replace(file(), lines.getBytes(UTF_8));
        }
    }

    private Stream<String> all() {
        return FileTrees.readIfPresent(file()).lines();
    }

    private Path file() {
        return cache.directory(host).resolve("checksums");
    }
}
