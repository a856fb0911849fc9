package dev.outpost.group;

import dev.outpost.document.JobDocument;
import dev.outpost.io.HostFailures;
import dev.outpost.io.Threads;
import dev.outpost.job.GroupOptions;
import dev.outpost.json.Fault;
import dev.outpost.lifecycle.Dispatch;
import dev.outpost.lifecycle.MailboxServer;
import dev.outpost.provider.Host;
import dev.outpost.recorded.RecordedRuns;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.GroupResult;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Verdict;
import dev.outpost.run.Groups;
import dev.outpost.run.LandOptions;
import dev.outpost.run.PushOptions;
import dev.outpost.store.ExposedCheckouts;
import dev.outpost.store.GroupStore;
import dev.outpost.store.Mailbox;
import dev.outpost.store.RunStore;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** {@link Groups} over the state directory. */
public final class RecordedGroups implements Groups {
    private final Dispatch dispatch;
    private final Host host;
    private final GroupStore store;
    private final Path here;

    public RecordedGroups(Dispatch dispatch, Path here) {
        this.dispatch = dispatch;
        host = dispatch.host();
        this.here = here;
        store = new GroupStore(host);
    }

    @Override
    public Groups in(Path directory) {
        return new RecordedGroups(dispatch, directory);
    }

    @Override
    public List<GroupResult> list() {
        return HostFailures.guard(() -> {
            List<Path> directories = new ArrayList<>(oldestFirst());
            Collections.reverse(directories);
            return directories.stream().map(this::view).toList();
        });
    }

    private List<Path> oldestFirst() {
        return store.all().entrySet().stream()
                .sorted(Comparator.comparing(group -> Objects.toString(group.getValue().startedAt, "")))
                .map(Map.Entry::getKey)
                .toList();
    }

    @Override
    public Optional<GroupResult> find(String name) {
        return HostFailures.guard(() -> store.find(name, here).map(this::view));
    }

    @Override
    public GroupResult get(String name) {
        return HostFailures.guard(() -> view(directory(name)));
    }

    @Override
    public Optional<GroupResult> await(String name, Duration limit) {
        return HostFailures.guard(() -> {
            Path directory = directory(name);
            return Threads.poll(
                    limit,
                    () -> withoutOwner(directory).filter(group -> group.status().hasEnded()));
        });
    }

    private Optional<GroupResult> withoutOwner(Path directory) {
        return store.isOwned(directory) ? Optional.empty() : Optional.of(view(directory));
    }

    @Override
    public GroupResult cancel(String name) {
        return HostFailures.guard(() -> {
            Path directory = directory(name);
            if (new Mailbox(directory)
                    .ask(new Mailbox.Request(OwnedGroup.CANCEL, ""))
                    .isEmpty()) {
                giveUp(directory);
            }
            // What is left at work are the runs that the user has resumed.
            Threads.poll(ChronoUnit.FOREVER.getDuration(), () -> withoutOwner(directory))
                    .orElseThrow()
                    .members()
                    .stream()
                    .filter(member -> member.verdict() == Verdict.RUNNING)
                    .flatMap(member -> member.run().stream())
                    .forEach(run -> MailboxServer.cancel(new RunStore(host), run.id()));
            return view(directory);
        });
    }

    /** A group that nobody works on is no longer resumed by itself, nor kept from pruning. */
    private void giveUp(Path directory) {
        store.own(directory).ifPresent(owner -> {
            try (owner) {
                GroupStore.Entry entry = entry(directory);
                if (entry.interrupted) {
                    entry.error = new Fault(ErrorCode.CANCELLED, "Cancelled.", "Make its call again to resume it.");
                }
                entry.interrupted = false;
                entry.finished = true;
                store.save(directory, entry);
            }
        });
    }

    @Override
    public GroupResult land(String name, LandOptions options) {
        return HostFailures.guard(() -> decisions(name).land(options));
    }

    @Override
    public GroupResult push(String name, PushOptions options) {
        return HostFailures.guard(() -> decisions(name).push(options));
    }

    @Override
    public GroupResult discard(String name) {
        return HostFailures.guard(() -> {
            decisions(name).discard();
            giveUp(directory(name));
            return get(name);
        });
    }

    private GroupDecisions decisions(String name) {
        Path directory = directory(name);
        return new GroupDecisions(new RecordedRuns(dispatch, new CandidateLanding(dispatch)), () -> view(directory));
    }

    @Override
    public GroupOptions.Builder batch(String name, JobDocument overrides) {
        return HostFailures.guard(() -> {
            Path directory = directory(name);
            GroupStore.Entry entry = entry(directory);
            if (Boolean.TRUE.equals(entry.speculation)) {
                throw NamedRuns.taken(name, "a speculation");
            }
            return new StoredGroup(host, directory, entry).read(member -> true, overrides).options().toBuilder();
        });
    }

    @Override
    public JobDocument rulesOf(String name, JobDocument overrides) {
        return HostFailures.guard(() -> {
            Path directory = store.directory(ExposedCheckouts.open(host, here), name);
            return store.read(directory)
                    .filter(GroupStore.Entry::hasBegun)
                    .map(entry -> new StoredGroup(host, directory, entry).rules(overrides))
                    .orElse(JobDocument.EMPTY);
        });
    }

    /** The names of the groups whose owner went away, oldest first, each with the way to get the call that goes on with it. */
    public List<Map.Entry<String, Supplier<GroupJob>>> interrupted() {
        List<Map.Entry<String, Supplier<GroupJob>>> calls = new ArrayList<>();
        for (Path directory : oldestFirst()) {
            store.read(directory)
                    .filter(entry -> entry.interrupted && !store.isOwned(directory))
                    .ifPresent(entry -> calls.add(Map.entry(
                            entry.name,
                            () -> new StoredGroup(host, directory, entry)
                                    .read(member -> entry.members.get(member).wanted, JobDocument.EMPTY))));
        }
        return calls;
    }

    private Path directory(String name) {
        return store.find(name, here).orElseThrow(() -> noSuchGroup(name));
    }

    private GroupStore.Entry entry(Path directory) {
        return store.read(directory)
                .orElseThrow(() -> new OutpostException(
                        ErrorCode.INVALID_INPUT, "The group has just been pruned.", "List the runs: ‹outpost runs›"));
    }

    /** The owner is looked for first, so that a group which ends meanwhile is not taken for abandoned. */
    private GroupResult view(Path directory) {
        boolean live = store.isOwned(directory);
        return GroupView.observed(host, entry(directory), live);
    }

    private static OutpostException noSuchGroup(String name) {
        return new OutpostException(
                ErrorCode.INVALID_INPUT,
                "There is no batch or speculation '" + name + "'.",
                "The list of runs names their groups: ‹outpost runs›");
    }
}
