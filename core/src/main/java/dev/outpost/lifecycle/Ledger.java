package dev.outpost.lifecycle;

import dev.outpost.event.Event;
import dev.outpost.git.History;
import dev.outpost.git.Quarantine;
import dev.outpost.git.Repository;
import dev.outpost.io.Lock;
import dev.outpost.job.BranchMode;
import dev.outpost.provider.Host;
import dev.outpost.result.OutpostException;
import dev.outpost.store.EventLog;
import dev.outpost.store.RunRecord;
import dev.outpost.store.RunStore;
import dev.outpost.store.Secrets;
import dev.outpost.store.Visitors;
import dev.outpost.workspace.Part;
import dev.outpost.workspace.Plan;
import dev.outpost.workspace.Snapshot;
import dev.outpost.workspace.Workspace;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A run as its owner holds it: the record, the log, and the locks that show the owner to be alive. */
final class Ledger implements AutoCloseable {
    private final Host host;
    private final RunStore store;
    private final RunRecord record;
    private final boolean original;
    private final Secrets secrets = new Secrets();
    private final EventLog events;
    private final Deque<Lock> locks = new ArrayDeque<>();

    Ledger(Host host, RunRecord record, Lock owner, Consumer<Event> listener) {
        this.host = host;
        this.record = record;
        original = record.savedAt == null && record.finishedAt == null;
        store = new RunStore(host);
        events = store.log(record.id(), secrets, listener);
        locks.push(owner);
    }

    /** Becomes the owner of a recorded run, unless a live process is. */
    static Optional<Ledger> takeOver(Host host, String id) {
        RunStore store = new RunStore(host);
        return store.own(id).map(owner -> {
            try {
                return new Ledger(host, store.read(id).orElseThrow(), owner, event -> {});
            } catch (RuntimeException e) {
                owner.close();
                throw e;
            }
        });
    }

    /** False in a process that took the run over, and so was not told its secrets. */
    boolean isFirstOwner() {
        return original;
    }

    Visitors visitors() {
        return new Visitors(store, record.id());
    }

    Host host() {
        return host;
    }

    RunStore store() {
        return store;
    }

    RunRecord record() {
        return record;
    }

    Plan plan() {
        return record.plan;
    }

    Secrets secrets() {
        return secrets;
    }

    EventLog events() {
        return events;
    }

    Repository repository() {
        return plan().root().open(host.environment());
    }

    Workspace workspace() {
        return new Workspace(host, plan());
    }

    void hold(Lock lock) {
        locks.push(lock);
    }

    synchronized void save() {
        if (original) {
            record.savedAt = Instant.now().toString();
        }
        store.save(record, secrets);
    }

    /** Records work that has reached the run's refs.
     *
     * @param all whether the workspace holds nothing more
     */
    void collected(Map<String, Snapshot> work, boolean all) {
        Snapshot root = work.get("");
        String tip = root == null ? plan().root().start() : root.tip();
        Repository repository = repository();
        if (record.mergedIn != null && repository.isAncestor(record.mergedIn, tip)) {
            // The user's commits are now part of the agent's history, and none of its work.
            record.plan = plan().withBase(record.mergedIn);
            record.landed = null;
            record.mergedIn = null;
        }
        String start = plan().base();
        List<History.Entry> commits = History.commits(repository, start, tip).stream()
                .map(commit -> new History.Entry(commit.oid(), secrets.maskSensitive(commit.subject())))
                .toList();
        History.Size size = History.size(repository, start, tip);
        boolean leftFiles = root != null
                && plan().mode() == BranchMode.Kind.CURRENT
                && root.head().equals(tip)
                && !plan().root().uncommitted(repository, root).isEmpty();
        synchronized (this) {
            record.uncommitted = root != null && leftFiles ? root.work() : null;
            record.collected = work;
            record.uncollected = !all;
            record.commits = commits;
            record.diff = size;
            save();
        }
    }

    /** For a commit that Outpost makes of the agent's files. */
    String commitMessage() {
        return record.title.isEmpty() ? "Commit the agent's changes" : record.title;
    }

    /** Adds a sentence to the result's notes. */
    synchronized void note(String note) {
        if (!record.notes.contains(note)) {
            record.notes = Stream.concat(record.notes.stream(), Stream.of(note)).toList();
        }
    }

    @Override
    public void close() {
        events.close();
        for (Part part : plan().parts()) {
            try {
                Quarantine.release(part.open(host.environment()), record.id());
            } catch (OutpostException | UncheckedIOException unreachable) {
                // Its packs stay kept, which only costs room, until the run is pruned.
            }
        }
        while (!locks.isEmpty()) {
            locks.pop().close();
        }
    }
}
