package dev.outpost.group;

import dev.outpost.git.Repository;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Lock;
import dev.outpost.io.Sha256;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.state.RunRecord;
import dev.outpost.store.GroupStore;
import dev.outpost.store.RunStore;
import dev.outpost.store.ShortRecords;
import dev.outpost.workspace.Origin;
import dev.outpost.workspace.Planner;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which runs each member of a group has had. It is on disk, with one owner at a time, and a name makes it outlast that owner. Thread-safe. */
final class OwnedGroup implements AutoCloseable {
    private final GroupStore store;
    private final RunStore runs;
    private final GroupStore.Entry entry;
    private final Path directory;
    private final Lock owner;
    private final ShortRecords records;
    private final Map<Integer, OutpostException> refusals = new ConcurrentHashMap<>();
    private final long spentBefore;
    private final long began = System.nanoTime();

    private OwnedGroup(Host host, GroupStore.Entry entry, Path directory, Lock owner) {
        store = new GroupStore(host);
        runs = new RunStore(host);
        this.entry = entry;
        this.directory = directory;
        this.owner = owner;
        spentBefore = entry.spentMillis;
        records = new ShortRecords(runs);
        List.copyOf(entry.starting).forEach(this::started);
        entry.finished = false;
    }

    /** The identity is all that a later call under the same name must repeat. */
    static OwnedGroup open(Host host, Repository repository, Optional<String> name, List<String> identity, int size) {
        GroupStore.Entry fresh = new GroupStore.Entry();
        fresh.name = name.orElse("");
        fresh.fingerprint = Sha256.of(identity.stream().map(Sha256::of).collect(Collectors.joining()));
        fresh.origin = new Origin(repository.branch().orElse(null), Planner.head(repository));
        fresh.runs = Stream.<List<String>>generate(ArrayList::new).limit(size).toList();

        GroupStore store = new GroupStore(host);
        Path directory = store.directory(
                repository, name.orElseGet(() -> UUID.randomUUID().toString()));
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
        return records.observe(id)
                .orElseThrow(() -> new OutpostException(
                        ErrorCode.INVALID_INPUT,
                        "Run " + id + " of '" + entry.name + "' was pruned.",
                        "Choose another name."));
    }

    /** Call this before the run has a record, and {@link #started} once it is known whether it got one. */
    synchronized void add(int member, String run) {
        entry.runs.get(member).add(run);
        entry.starting.add(run);
        save();
    }

    synchronized void started(String run) {
        entry.starting.remove(run);
        if (!Files.exists(runs.recordFile(run))) {
            entry.runs.forEach(ids -> ids.remove(run));
        }
    }

    /** The member could not be given a run. A later owner tries again. */
    void refused(int member, OutpostException reason) {
        refusals.put(member, reason);
    }

    Optional<OutpostException> refusal(int member) {
        return Optional.ofNullable(refusals.get(member));
    }

    Result result(RunRecord record) {
        return records.result(record);
    }

    /** Says that the same call again would have nothing to run, so that its runs may be pruned. */
    synchronized void finish() {
        entry.finished = true;
        save();
    }

    /** The member's runs, whether or not their records can be read. */
    synchronized List<String> ids(int member) {
        return List.copyOf(entry.runs.get(member));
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
        entry.spentMillis = timeSpent().toMillis();
        store.save(directory, entry);
    }

    @Override
    public void close() {
        try (owner) {
            if (entry.name.isEmpty()) {
                FileTrees.delete(directory);
            }
        }
    }
}
