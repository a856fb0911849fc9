package dev.outpost.store;

import dev.outpost.event.Event;
import dev.outpost.git.Quarantine;
import dev.outpost.git.Repository;
import dev.outpost.io.Lock;
import dev.outpost.provider.Host;
import dev.outpost.result.OutpostException;
import dev.outpost.state.RecordTexts;
import dev.outpost.state.RunRecord;
import dev.outpost.workspace.Part;
import dev.outpost.workspace.Plan;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** A run as its owner holds it: the one writer of its record and its log, with the locks that show the owner to be alive. */
public final class OwnedRun implements AutoCloseable {
    private final Host host;
    private final RunStore store;
    private final boolean firstOwner;
    private final Secrets secrets = new Secrets();
    private final EventLog events;
    private final Deque<Lock> locks = new ArrayDeque<>();
    private volatile RunRecord record;
    private boolean draft;

    /** The record as it was last saved. Comparing bytes spares a new JVM the cost of linking each record's {@code equals}. */
    private byte[] saved;

    private OwnedRun(Host host, RunRecord record, Lock owner, Consumer<Event> listener, boolean firstOwner) {
        this.host = host;
        this.record = record;
        this.firstOwner = firstOwner;
        draft = firstOwner;
        saved = firstOwner ? new byte[0] : RunStore.json(record);
        store = new RunStore(host);
        events = new EventLog(store.logFile(record.id()), secrets, listener);
        locks.push(owner);
    }

    /** A new run. Its record is not written before {@link #publish}, so that nobody sees it without its rules. */
    public static OwnedRun draft(Host host, RunRecord record, Consumer<Event> listener) {
        return new OwnedRun(host, record, new RunStore(host).own(record.id()).orElseThrow(), listener, true);
    }

    /** Becomes the owner of a recorded run, unless a live process is. */
    public static Optional<OwnedRun> takeOver(Host host, String id, Consumer<Event> listener) {
        RunStore store = new RunStore(host);
        return store.own(id).map(owner -> {
            try {
                return new OwnedRun(host, store.read(id).orElseThrow(), owner, listener, false);
            } catch (RuntimeException e) {
                owner.close();
                throw e;
            }
        });
    }

    /** Gives a run whose record is damaged a new one, unless a live process owns it. */
    public static void replaceDamaged(Host host, String id, Supplier<RunRecord> rebuilt) {
        RunStore store = new RunStore(host);
        store.own(id).ifPresent(owner -> {
            try (owner) {
                if (store.isDamaged(id)) {
                    store.save(rebuilt.get());
                }
            }
        });
    }

    public synchronized void publish() {
        draft = false;
        update(UnaryOperator.identity());
    }

    /** Applies a transition, saves the result, and only then lets this process see it. */
    public synchronized void update(UnaryOperator<RunRecord> transition) {
        RunRecord next = transition.apply(record);
        if (!draft && !Arrays.equals(saved, RunStore.json(RecordTexts.masked(next, secrets::mask)))) {
            next = firstOwner ? next.saved(Instant.now()) : next;
            saved = store.save(RecordTexts.masked(next, secrets::mask));
        }
        record = next;
    }

    /** For a change that no recovery depends on. The next {@link #update} saves it. */
    public synchronized void remember(UnaryOperator<RunRecord> transition) {
        record = transition.apply(record);
    }

    /** Adds a sentence to the result's notes. */
    public void note(String note) {
        remember(record -> record.noted(note));
    }

    /** The same, and the listener hears it now. */
    public void announce(String note) {
        note(note);
        events.notice(note);
    }

    /** Logs the last event. */
    public void announceEnd() {
        events.emit(new Event.RunEnded(RecordTexts.masked(record, secrets::mask).result()));
    }

    public RunRecord record() {
        return record;
    }

    public String id() {
        return record.id();
    }

    public Plan plan() {
        return record.plan();
    }

    public Host host() {
        return host;
    }

    public RunStore store() {
        return store;
    }

    public Secrets secrets() {
        return secrets;
    }

    public EventLog events() {
        return events;
    }

    public Visitors visitors() {
        return new Visitors(store, id());
    }

    public Repository repository() {
        return open(plan().root());
    }

    public Repository open(Part part) {
        return part.open(host.environment());
    }

    /** Keeps a lock until the run is given up. */
    public void hold(Lock lock) {
        locks.push(lock);
    }

    /** For a commit that Outpost makes of the agent's files. */
    public String commitMessage() {
        return record.identity().title().isEmpty()
                ? "Commit the agent's changes"
                : record.identity().title();
    }

    @Override
    public void close() {
        events.close();
        for (Part part : plan().parts()) {
            try {
                Quarantine.release(open(part), id());
            } catch (OutpostException | UncheckedIOException unreachable) {
                // Git keeps the run's packs until the run is pruned, which only costs room.
            }
        }
        while (!locks.isEmpty()) {
            locks.pop().close();
        }
    }
}
