package dev.outpost.git;

import dev.outpost.io.FileTrees;
import dev.outpost.io.HostFailures;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** The LFS content that goes with a bundle, which holds only pointers. It is a tar archive to unpack in a Git directory. */
public final class LfsArchive {
    private LfsArchive() {}

    /** Writes what the commits after the start have added, and returns whether there is any. */
    public static boolean write(Repository repository, String start, String tip, Path file) {
        List<Path> objects = repository
                .git()
                .text("rev-list", tip, "^" + start)
                .lines()
                .flatMap(commit -> repository.lfsContent(start, commit).stream())
                .distinct()
                .toList();
        if (objects.isEmpty()) {
            return false;
        }
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(
                new BufferedOutputStream(Files.newOutputStream(file, StandardOpenOption.CREATE_NEW)))) {
            tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
            for (Path object : objects) {
                TarArchiveEntry entry = new TarArchiveEntry(
                        "lfs/objects/" + repository.lfsObjects().relativize(object));
                entry.setSize(Files.size(object));
                tar.putArchiveEntry(entry);
                Files.copy(object, tar);
                tar.closeArchiveEntry();
            }
        } catch (FileAlreadyExistsException e) {
            throw new OutpostException(ErrorCode.INVALID_INPUT, file + " exists already.", "Name another bundle.");
        } catch (IOException e) {
            FileTrees.delete(file);
            throw HostFailures.from(e);
        }
        return true;
    }
}
