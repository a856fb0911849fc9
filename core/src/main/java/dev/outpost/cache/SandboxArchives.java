package dev.outpost.cache;

import dev.outpost.io.FileTrees;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Guest;
import dev.outpost.workspace.Workspace;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;

/** Brings archives that a script has made in a sandbox to the host, where they go with the run's workspace. */
record SandboxArchives(OwnedRun run, Guest guest) {
    /** The script has printed the archive's size, or nothing if it made none. */
    Optional<Path> fetch(String path, String printed) {
        if (!printed.strip().matches("[0-9]{1,18}")) {
            return Optional.empty();
        }
        Path file = FileTrees.createPrivate(Workspace.directory(run.host(), run.id()))
                .resolve(UUID.randomUUID() + ".tar");
        try {
            try (OutputStream out = new FileOutputStream(file.toFile())) {
                guest.lease().download(path, out);
            }
            if (Files.size(file) != Long.parseLong(printed.strip())) {
                throw new IOException("the archive arrived with another size");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Optional.of(file);
    }
}
