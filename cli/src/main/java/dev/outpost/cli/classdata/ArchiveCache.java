package dev.outpost.cli.classdata;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The user's class-data archives, one for each pair of a JVM and a build of Outpost.
 *
 * <p>The start script reads this layout with shell builtins, and so do the scripts of earlier releases. A folder named
 * {@code entry.*} holds:
 *
 * <ul>
 *   <li>{@code java} and {@code jar}, links to the JVM and to the build's newest jar;
 *   <li>{@code java.time} and {@code jar.time}, empty files with the modification times that those two had;
 *   <li>{@code classes.jsa}, the archive. An entry without one records that none could be made.
 * </ul>
 */
public final class ArchiveCache {
    private static final String ARCHIVE = "classes.jsa";
    private static final String ENTRY = "entry.";
    private static final String UNFINISHED = "new.";
    private static final Duration RETRY_AFTER = Duration.ofDays(1);

    private final Path directory;
    private final Path java;
    private final Path newestJar;

    private ArchiveCache(Path directory, Path java, Path newestJar) {
        this.directory = directory;
        this.java = java;
        this.newestJar = newestJar;
    }

    /**
     * Adds an entry, unless there is one or another process is adding one. The arguments are the cache, which must exist
     * and be the user's own, the {@code java} program, the command line's jar, the build's newest jar, and then the
     * JVM's options.
     */
    public static void main(String[] args) throws IOException, InterruptedException {
        Path java = Path.of(args[1]);
        Rehearsal rehearsal = new Rehearsal(
                java, List.of(args).subList(4, args.length), Path.of(args[2]).toRealPath());
        new ArchiveCache(Path.of(args[0]), java.toRealPath(), Path.of(args[3]).toRealPath()).fill(rehearsal);
    }

    private void fill(Rehearsal rehearsal) throws IOException, InterruptedException {
        // The system frees this lock when its holder dies. Readers need none, since an entry appears in one rename.
        try (FileChannel lock = FileChannel.open(
                directory.resolve("making.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            if (lock.tryLock() == null || folders(ENTRY).stream().anyMatch(this::isForThisBuild)) {
                return;
            }
            deleteStaleFolders();
            Path unfinished = Files.createTempDirectory(directory, UNFINISHED);
            try {
                link(unfinished.resolve("java"), java);
                link(unfinished.resolve("jar"), newestJar);
                // A file system that rounds times would hold an entry that is never found, and remade at every start.
                if (isCurrent(unfinished)) {
                    addArchive(unfinished, rehearsal);
                    String suffix = unfinished.getFileName().toString().substring(UNFINISHED.length());
                    Files.move(unfinished, directory.resolve(ENTRY + suffix));
                }
            } finally {
                delete(unfinished);
            }
        }
    }

    private static void addArchive(Path entry, Rehearsal rehearsal) throws IOException, InterruptedException {

        Path scratch = Files.createDirectory(entry.resolve("scratch"));
        if (!rehearsal.dump(scratch, entry.resolve(ARCHIVE))) {
            Files.deleteIfExists(entry.resolve(ARCHIVE));
        }
        delete(scratch);
    }

    private void deleteStaleFolders() throws IOException {
        for (Path folder : folders("")) {
            String name = folder.getFileName().toString();
            if (name.startsWith(UNFINISHED)
                    || (name.startsWith(ENTRY) && (!isCurrent(folder) || isSuperseded(folder)))) {
                try {
                    delete(folder);
                } catch (IOException e) {
                    // A folder that root left here must not keep the user from getting an archive.
                    System.err.println("Could not delete " + folder + ": " + e);
                }
            }
        }
    }

    /** Whether a current entry is for this JVM and this directory of jars, from when another of them was the newest. */
    private boolean isSuperseded(Path entry) throws IOException {
        Path sibling = entry.resolve("jar").toRealPath().resolveSibling(newestJar.getFileName());
        return sibling.equals(newestJar) && Files.isSameFile(entry.resolve("java"), java);
    }

    private boolean isForThisBuild(Path entry) {
        try {
            return isCurrent(entry)
                    && Files.isSameFile(entry.resolve("java"), java)
                    && Files.isSameFile(entry.resolve("jar"), newestJar);
        } catch (IOException e) {
            return false;
        }
    }

    /** Whether the entry is the user's own, its JVM and jar are as they were, and any failure that it records is recent. */
    private boolean isCurrent(Path entry) {
        try {
            Instant made = Files.getLastModifiedTime(entry).toInstant();
            return Files.getOwner(entry).equals(Files.getOwner(directory))
                    && isUnchanged(entry.resolve("java"))
                    && isUnchanged(entry.resolve("jar"))
                    && (Files.exists(entry.resolve(ARCHIVE))
                            || made.plus(RETRY_AFTER).isAfter(Instant.now()));
        } catch (IOException e) {
            // The JVM or the build is gone.
            return false;
        }
    }

    private static void link(Path link, Path target) throws IOException {
        Files.createSymbolicLink(link, target);
        Files.setLastModifiedTime(Files.createFile(timeOf(link)), Files.getLastModifiedTime(target));
    }

    private static boolean isUnchanged(Path link) throws IOException {
        return Files.getLastModifiedTime(link).equals(Files.getLastModifiedTime(timeOf(link)));
    }

    private static Path timeOf(Path link) {
        return link.resolveSibling(link.getFileName() + ".time");
    }

    private List<Path> folders(String prefix) throws IOException {
        try (Stream<Path> children = Files.list(directory)) {
            return children.filter(child -> child.getFileName().toString().startsWith(prefix))
                    .toList();
        }
    }

    private static void delete(Path tree) throws IOException {
        if (Files.exists(tree)) {
            try (Stream<Path> files = Files.walk(tree)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.deleteIfExists(file);
                }
            } catch (UncheckedIOException e) {
                throw new IOException(e);
            }
        }
    }
}
