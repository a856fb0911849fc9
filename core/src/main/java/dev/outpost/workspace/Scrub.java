package dev.outpost.workspace;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import dev.outpost.io.FileTrees;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Takes out of a work tree all that a run touched. It goes by each file's change time, which the kernel sets with any change
 * of content, mode, times, attributes or name, and which no process in a sandbox can set back.
 */
final class Scrub {
    private final Set<String> tracked;
    private final FileTime checkedOut;
    private final Path trash;
    private final AtomicInteger trashed = new AtomicInteger();

    /**
     * @param tracked the paths of the files and folders that were checked out
     * @param checkedOut a time between that and the first untrusted command
     * @param trash a folder on the same disk, which the caller deletes
     */
    Scrub(Set<String> tracked, FileTime checkedOut, Path trash) {
        this.tracked = tracked;
        this.checkedOut = checkedOut;
        this.trash = trash;
    }

    /** No process may be at work in the tree. It is gone afterwards if nothing in it was worth keeping. */
    void clean(Path tree) throws IOException {
        clean(tree, "", true);
    }

    /** A folder that was touched is made anew, since that alone also sheds its ACLs, flags and attributes. */
    private void clean(Path folder, String prefix, boolean touched) throws IOException {
        Path source = folder;
        if (touched) {
            source = Files.move(open(folder), trash.resolve(String.valueOf(trashed.getAndIncrement())), ATOMIC_MOVE);
            open(Files.createDirectory(folder));
        }
        boolean empty = true;
        Map<Path, Boolean> folders = new HashMap<>();
        for (Path entry : entries(source)) {
            String path = prefix + entry.getFileName();
            Map<String, Object> status = Files.readAttributes(entry, "unix:ctime,mode", NOFOLLOW_LINKS);
            boolean changed = ((FileTime) requireNonNull(status.get("ctime"))).compareTo(checkedOut) >= 0;
            boolean isFolder = ((Integer) requireNonNull(status.get("mode")) & 0170000) == 0040000;
            if (!tracked.contains(path) || (changed && !isFolder)) {
                FileTrees.delete(entry);
                continue;
            }
            Path kept = touched
                    ? Files.move(changed ? open(entry) : entry, folder.resolve(entry.getFileName()), ATOMIC_MOVE)
                    : entry;
            if (isFolder) {
                folders.put(kept, changed);
            } else {
                empty = false;
            }
        }
        // Every folder has ended before a failure is thrown, since the caller then deletes the tree.
        List<IOException> failures = List.copyOf(folders.entrySet()).parallelStream()
                .flatMap(inner ->
                        failureToClean(inner.getKey(), prefix + inner.getKey().getFileName() + "/", inner.getValue())
                                .stream())
                .toList();
        if (!failures.isEmpty()) {
            throw failures.get(0);
        }
        if (empty && folders.keySet().stream().allMatch(Files::notExists)) {
            Files.delete(folder);
        }
    }

    private Optional<IOException> failureToClean(Path folder, String prefix, boolean touched) {
        try {
            clean(folder, prefix, touched);
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(e);
        } catch (UncheckedIOException e) {
            return Optional.of(new IOException(e));
        }
    }

    private static List<Path> entries(Path folder) throws IOException {
        List<Path> entries = new ArrayList<>();
        try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder)) {
            stream.forEach(entries::add);
        }
        return entries;
    }

    private static Path open(Path folder) throws IOException {
        return Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    }
}
