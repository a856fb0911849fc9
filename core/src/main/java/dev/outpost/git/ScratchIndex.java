package dev.outpost.git;

import dev.outpost.io.FileTrees;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;

/** An index of Outpost's own for the user's checkout, so that Git can read and write files without touching the user's index. */
final class ScratchIndex implements AutoCloseable {
    private final Path directory = FileTrees.createTemporary();
    private final Path file = directory.resolve("index");
    private final Git git;

    /** Starts empty. */
    ScratchIndex(Repository checkout) {
        git = using(checkout, file);
    }

    /** The checkout's Git with another index file. */
    static Git using(Repository checkout, Path file) {
        return checkout.git()
                .with("GIT_INDEX_FILE", file.toString())
                .config("core.splitIndex", "false")
                .config("core.untrackedCache", "false")
                .config("core.ignoreStat", "false")
                .config("core.safecrlf", "false")
                .config("core.sparseCheckout", "false")
                .config("index.sparse", "false");
    }

    /** Takes the user's index with its time, since Git trusts an entry only if its file is older than the index. */
    void copy(Path index) {
        try {
            if (Files.exists(index)) {
                FileTime time = Files.getLastModifiedTime(index);
                Files.setLastModifiedTime(Files.copy(index, file), time);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Git git() {
        return git;
    }

    void set(List<Index.Change> changes) {
        Index.set(git, changes);
    }

    /** Replaces all entries, and compares each with its file. */
    void reset(Map<String, String> entries) {
        FileTrees.delete(file);
        set(entries.entrySet().stream()
                .map(entry -> new Index.Change(entry.getKey(), entry.getValue(), entry.getValue()))
                .toList());
        Index.refresh(git);
    }

    String tree() {
        return git.text("write-tree", "--missing-ok");
    }

    @Override
    public void close() {
        FileTrees.delete(directory);
    }
}
