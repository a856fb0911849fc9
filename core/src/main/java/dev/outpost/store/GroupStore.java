package dev.outpost.store;

import dev.outpost.git.Repository;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Json;
import dev.outpost.io.Lock;
import dev.outpost.io.Sha256;
import dev.outpost.provider.Host;
import dev.outpost.result.Status;
import dev.outpost.workspace.Origin;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The files of groups. One holds little more than the ids of its runs, whose records say how each stands. */
public final class GroupStore {
    private final Path home;
    private final RunStore runs;

    public GroupStore(Host host) {
        home = host.stateDirectory().resolve("groups");
        runs = new RunStore(host);
    }

    /** A group as {@code group.json} holds it. The names of the fields are the format. */
    @SuppressWarnings("NullAway.Init") // Jackson, or the group, sets them.
    public static final class Entry {
        public int format = 1;
        public String name;

        /** A checksum of the briefs, the agents and the check. */
        public String fingerprint;

        public Origin origin;

        /** For each member, its runs in order: each takes over from the one before. */
        public List<List<String>> runs;

        /** Of those, the ones that may have no record yet. */
        public List<String> starting = new ArrayList<>();

        /** Whether the same call again would have nothing to run. Absent in state format 1. */
        public @Nullable Boolean finished;

        /** How long owners have worked on it. */
        public long spentMillis;

        /** The number of the candidate that won, counted from zero. */
        public @Nullable Integer winner;
    }

    public Path directory(Repository repository, String name) {
        return home.resolve(
                Sha256.of(repository.location().commonDirectory() + "\0" + name).substring(0, 20));
    }

    public Optional<Lock> own(Path directory) {
        return Lock.tryAcquire(directory.resolve("owner"));
    }

    /** Empty also when all its runs were pruned. */
    public Optional<Entry> read(Path directory) {
        return Json.parseObject(FileTrees.readIfPresent(file(directory)))
                .map(json -> Json.MAPPER.treeToValue(json, Entry.class))
                .filter(entry -> entry.runs.stream()
                        .flatMap(List::stream)
                        .anyMatch(id -> Files.isDirectory(runs.directory(id))));
    }

    public void save(Path directory, Entry entry) {
        FileTrees.replace(file(directory), Json.MAPPER.writeValueAsBytes(entry));
    }

    /** The runs of the groups that are at work, and if asked of the named ones that can still be resumed. */
    public Set<String> runsInUse(boolean withHalfFinished) {
        Set<String> ids = new HashSet<>();
        for (Path directory : FileTrees.list(home)) {
            read(directory)
                    .filter(entry ->
                            Lock.isHeld(directory.resolve("owner")) || (withHalfFinished && isHalfFinished(entry)))
                    .ifPresent(entry -> entry.runs.forEach(ids::addAll));
        }
        return ids;
    }

    private boolean isHalfFinished(Entry entry) {
        if (entry.name.isEmpty() || entry.finished != null) {
            return !entry.name.isEmpty() && !Boolean.TRUE.equals(entry.finished);
        }
        return entry.winner == null
                && entry.runs.stream().anyMatch(ids -> ids.isEmpty() || !hasEnded(ids.get(ids.size() - 1)));
    }

    private boolean hasEnded(String id) {
        return !runs.isDamaged(id)
                && runs.read(id)
                        .filter(record -> record.status() == Status.SUCCEEDED || record.status() == Status.FAILED)
                        .isPresent();
    }

    /** Deletes the groups that have no run left. */
    public void prune() {
        for (Path directory : FileTrees.list(home)) {
            own(directory).ifPresent(lock -> {
                try (lock) {
                    if (read(directory).isEmpty()) {
                        FileTrees.delete(directory);
                    }
                }
            });
        }
    }

    private static Path file(Path directory) {
        return directory.resolve("group.json");
    }
}
