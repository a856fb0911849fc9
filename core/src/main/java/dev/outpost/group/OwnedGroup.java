package dev.outpost.group;

import dev.outpost.git.Repository;
import dev.outpost.io.Lock;
import dev.outpost.io.Sha256;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.state.RunRecord;
import dev.outpost.store.GroupStore;
import dev.outpost.store.RunStore;
import dev.outpost.workspace.Origin;
import dev.outpost.workspace.Planner;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which runs each member of a group has had. With a name it is on disk, and has one owner at a time. Thread-safe. */
final class OwnedGroup implements AutoCloseable {
    private final GroupStore store;
    private final RunStore runs;
    private final GroupStore.Entry entry;
    private final @Nullable Path directory;
    private final @Nullable Lock owner;
    private final long spentBefore;
    private final long began = System.nanoTime();

    private OwnedGroup(Host host, GroupStore.Entry entry, @Nullable Path directory, @Nullable Lock owner) {
        store = new GroupStore(host);
        runs = new RunStore(host);
        this.entry = entry;
        this.directory = directory;
        this.owner = owner;
        spentBefore = entry.spentMillis;
    }

    /** The identity is all that a later call under the same name must repeat. */
    static OwnedGroup open(Host host, Repository repository, Optional<String> name, List<String> identity, int size) {
        GroupStore.Entry fresh = new GroupStore.Entry();
        fresh.name = name.orElse("");
        fresh.fingerprint = Sha256.of(identity.stream().map(Sha256::of).collect(Collectors.joining()));
        fresh.origin = new Origin(repository.branch().orElse(null), Planner.head(repository));
        fresh.runs = Stream.<List<String>>generate(ArrayList::new).limit(size).toList();
        if (name.isEmpty()) {
            return new OwnedGroup(host, fresh, null, null);
        }
        GroupStore store = new GroupStore(host);
        Path directory = store.directory(repository, name.get());
        Lock owner = store.own(directory)
                .orElseThrow(() -> new OutpostException(
                        ErrorCode.BUSY,
                        "Another process is working on '" + name.get() + "'.",
                        "Wait for it: ‹outpost runs›"));
        try {
            GroupStore.Entry entry = store.read(directory).orElse(fresh);
            if (!entry.fingerprint.equals(fresh.fingerprint)) {
                throw new OutpostException(
                        ErrorCode.INVALID_INPUT,
                        "The name '" + name.get() + "' was used with other briefs, agents or checks.",
                        "Repeat those to resume it, or choose another name.");
            }
            return new OwnedGroup(host, entry, directory, owner);
        } catch (RuntimeException e) {
            owner.close();
            throw e;
        }
    }

    Origin origin() {
        return entry.origin;
    }

    /** The member's runs as they stand now, oldest first. */
    List<RunRecord> attempts(int member) {
        return ids(member).stream().map(this::read).toList();
    }

    Optional<RunRecord> last(int member) {
        return lastId(member).map(this::read);
    }

    Optional<String> lastId(int member) {
        return ids(member).stream().reduce((earlier, later) -> later);
    }

    private RunRecord read(String id) {
        return runs.observe(id)
                .orElseThrow(() -> new OutpostException(
                        ErrorCode.INVALID_INPUT,
                        "Run " + id + " of '" + entry.name + "' was pruned.",
                        "Choose another name."));
    }

    private synchronized List<String> ids(int member) {
        return List.copyOf(entry.runs.get(member));
    }

    synchronized void add(int member, String run) {
        entry.runs.get(member).add(run);
        save();
    }

    synchronized OptionalInt winner() {
        return entry.winner == null ? OptionalInt.empty() : OptionalInt.of(entry.winner);
    }

    synchronized void declareWinner(int member) {
        entry.winner = member;
        save();
    }

    /** Over all its owners. */
    Duration timeSpent() {
        return Duration.ofMillis(spentBefore).plusNanos(System.nanoTime() - began);
    }

    synchronized void save() {
        if (directory != null) {
            entry.spentMillis = timeSpent().toMillis();
            store.save(directory, entry);
        }
    }

    @Override
    public void close() {
        if (owner != null) {
            owner.close();
        }
    }
}
