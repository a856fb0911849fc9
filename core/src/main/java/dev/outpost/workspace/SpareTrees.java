package dev.outpost.workspace;

import dev.outpost.io.FileTrees;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;

/** The work trees that wait for a later run. Each comes and goes by one rename, so no lock is needed. */
public final class SpareTrees {
    private static final String VARIABLE = "OUTPOST_SPARE_TREES";
    private static final Duration SHELF_LIFE = Duration.ofDays(14);

    private final Host host;
    private final Path directory;

    public SpareTrees(Host host) {
        this.host = host;
        directory = host.stateDirectory().resolve("spares");
    }

    /** How many are kept, for all repositories together. */
    int limit() {
        String limit = host.variable(VARIABLE).orElse("4").strip();
        if (!limit.matches("[0-9]{1,4}")) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    VARIABLE + " is not a number of work trees.",
                    "Set it to a number such as 4, or to 0 to keep none.");
        }
        return Integer.parseInt(limit);
    }

    /** Moves the newest spare of this kind to the path, if there is one. */
    boolean take(String kind, Path to) throws IOException {
        for (Path spare : newestFirst()) {
            if (String.valueOf(spare.getFileName()).endsWith("-" + kind) && claim(spare, to)) {
                return true;
            }
        }
        return false;
    }

    /** Moves the spare here, and leaves those that are too many or too old beside its former place, to be deleted. */
    void put(String kind, Path spare) throws IOException {
        Instant now = Instant.now();
        String name = now.toEpochMilli() + "-" + UUID.randomUUID() + "-" + kind;
        Files.move(spare, FileTrees.createPrivate(directory).resolve(name), StandardCopyOption.ATOMIC_MOVE);
        String oldest = String.valueOf(now.minus(SHELF_LIFE).toEpochMilli());
        List<Path> all = newestFirst();
        for (int rank = 0; rank < all.size(); rank++) {
            Path other = all.get(rank);
            if (rank >= limit() || String.valueOf(other.getFileName()).compareTo(oldest) < 0) {
                claim(other, spare.resolveSibling("evicted-" + rank));
            }
        }
    }

    /** Deletes all. Each first loses its kind, so that no run takes one that is half gone. */
    public void clear() {
        try {
            for (Path spare : newestFirst()) {
                Path doomed = directory.resolve("0-" + UUID.randomUUID());
                if (claim(spare, doomed)) {
                    FileTrees.delete(doomed);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<Path> newestFirst() {
        return FileTrees.list(directory).stream()
                .sorted(Comparator.reverseOrder())
                .toList();
    }

    private static boolean claim(Path spare, Path to) throws IOException {
        try {
            Files.move(spare, to, StandardCopyOption.ATOMIC_MOVE);
            return true;
        } catch (NoSuchFileException another) {
            return false;
        }
    }
}
