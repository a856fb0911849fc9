package dev.outpost.provider.bubblewrap;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Lock;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The folders that outlive a sandbox. */
record Volumes(Host host) {
    Path folder(String name) {
        return Supervisor.all(host).resolveSibling("volumes").resolve(name);
    }

    /** Held while a sandbox's arguments are written, since those say which volumes are in use. */
    Lock lock() {
        return Lock.acquire(Supervisor.all(host).resolveSibling("volumes.lock"));
    }

    void remove(String name) {
        Path removed = folder(name + ".removed");
        Lock lock = lock();
        try (lock) {
            if (FileTrees.list(Supervisor.all(host)).stream()
                    .anyMatch(sandbox -> FileTrees.readIfPresent(sandbox.resolve("arguments"))
                            .contains(folder(name) + "\0"))) {
                throw new OutpostException(
                        ErrorCode.BUSY,
                        "A sandbox is using the volume " + name + ".",
                        "Wait for its run, or recover it: ‹outpost runs›");
            }
            if (Files.exists(folder(name))) {
                Files.move(folder(name), removed);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        FileTrees.delete(removed);
    }
}
