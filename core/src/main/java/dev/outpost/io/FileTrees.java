package dev.outpost.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;

/** Operations on directories that a sandbox may have filled with anything. Links are never followed. */
public final class FileTrees {
    private FileTrees() {}

    /** Makes the directory and its parents, for its owner alone. */
    public static Path createPrivate(Path directory) {
        try {
            return Files.createDirectories(
                    directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Deletes a file or a tree if it is there. Builds leave read-only folders, so each is made writable first. */
    public static void delete(Path path) {
        try {
            if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
                if (!Files.isWritable(path) || !Files.isReadable(path) || !Files.isExecutable(path)) {
                    // An engine leaves an empty folder of root's beside an overlay. Its parent's owner may remove it,
                    // and not change it.
                    if (path.toFile().delete()) {
                        return;
                    }
                    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
                }
                list(path).forEach(FileTrees::delete);
            }
            Files.deleteIfExists(path);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Deletes what it can inside a directory in which others may still be at work. It goes by handles and not by paths, so a folder
     * that is exchanged for a link misleads nothing, and does nothing on a system without them. A named pipe can make it wait.
     */
    public static void emptyWhileInUse(Path directory) {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
            if (entries instanceof SecureDirectoryStream<Path> handle) {
                empty(handle);
            }
        } catch (IOException | DirectoryIteratorException e) {
            // What is left is deleted later.
        }
    }

    private static void empty(SecureDirectoryStream<Path> directory) throws IOException {
        for (Path entry : directory) {
            Path name = entry.getFileName();
            try {
                directory.deleteFile(name);
            } catch (IOException isFolder) {
                try (SecureDirectoryStream<Path> inner =
                        directory.newDirectoryStream(name, LinkOption.NOFOLLOW_LINKS)) {
                    empty(inner);
                }
                directory.deleteDirectory(name);
            }
        }
    }

    /** Copies a file, a link or a tree, if it is there. */
    public static void copy(Path from, Path to) {
        try {
            if (Files.isDirectory(from, LinkOption.NOFOLLOW_LINKS)) {
                Files.createDirectories(to);
                list(from).forEach(child -> copy(child, to.resolve(child.getFileName())));
            } else if (Files.isSymbolicLink(from) || Files.isRegularFile(from)) {
                Files.copy(from, to, LinkOption.NOFOLLOW_LINKS, StandardCopyOption.REPLACE_EXISTING);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The directory's entries in order of name, or none if it does not exist. */
    public static List<Path> list(Path directory) {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.sorted().toList();
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A new private directory, which the caller deletes. */
    public static Path createTemporary() {
        try {
            return Files.createTempDirectory("outpost-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The text of a small file, or nothing if it does not exist. */
    public static String readIfPresent(Path file) {
        try {
            return Files.isRegularFile(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
        } catch (NoSuchFileException e) {
            return "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes a text file and its parents. */
    public static void write(Path file, String content) {
        try {
            Files.createDirectories(file.getParent());
            Files.writeString(file, content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Replaces a file so that a crash or a full disk leaves the old content or the new, never a part. */
    public static void replace(Path file, byte[] content) {
        Path next = file.resolveSibling(file.getFileName() + ".next");
        try {
            // A stream, because an interrupt would close a channel.
            try (FileOutputStream out = new FileOutputStream(next.toFile())) {
                out.write(content);
                out.getFD().sync();
            }
            Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
