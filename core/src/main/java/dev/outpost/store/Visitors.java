package dev.outpost.store;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Lock;
import java.nio.file.Path;
import java.util.UUID;

/** Tells a run's owner whether anyone else may have changed the workspace: an attached shell, or a command beside a turn. */
public final class Visitors {
    private final Path directory;
    private final Path door;

    public Visitors(RunStore store, String run) {
        directory = store.directory(run).resolve("visitors");
        door = store.directory(run).resolve("visitors.lock");
    }

    /** Marks a visit, which lasts until the lock is closed or this process ends. */
    public Lock enter() {
        Lock turn = Lock.acquire(door);
        try (turn) {
            return Lock.acquire(directory.resolve(UUID.randomUUID().toString()));
        }
    }

    /** Whether anyone is there, or has been since {@link #forgetDeparted}. */
    public boolean seen() {
        return !FileTrees.list(directory).isEmpty();
    }

    /** Call this just before the work is collected, which takes in what those visitors did. */
    public void forgetDeparted() {
        if (seen()) {
            Lock turn = Lock.acquire(door);
            try (turn) {
                FileTrees.list(directory).stream()
                        .filter(visit -> !Lock.isHeld(visit))
                        .forEach(FileTrees::delete);
            }
        }
    }
}
