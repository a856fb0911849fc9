package dev.outpost.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.outpost.git.Index.Change;
import dev.outpost.io.Program;
import dev.outpost.result.OutpostException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Gives the user's checkout what an agent did on a copy of it: the commits, and the uncommitted files as uncommitted files.
 * A file is replaced only while it is as the agent first saw it, or as the user has committed it. The files change first, then
 * the index, and the branch last, so an update that a crash cut short can be worked out and made again.
 */
public final class CheckoutUpdate {
    private final Repository checkout;
    private final String reason;
    private final String run;
    private final Runnable moveBranch;
    private final Index index;
    private final Index.Flags flags;
    /** The entry in the user's starting commit of each path that differs in any other version. */
    private final Map<String, String> started = new TreeMap<>();

    private final List<Change> files = new ArrayList<>();
    private final List<Change> entries = new ArrayList<>();
    private final Set<String> collisions = new TreeSet<>();

    /**
     * The commits and trees that say what the agent was given and what it made of that.
     *
     * @param run the id of the run
     * @param start the commit that the user had checked out
     * @param pending the user's files then
     * @param staged the user's index then
     * @param delivered the agent's files as the checkout last got them, at first the pending ones
     * @param tip the agent's last commit
     * @param files the agent's files
     * @param stillThere whether a path that the agent's files lack has only become ignored
     */
    public record Work(
            String run,
            String start,
            String pending,
            String staged,
            String delivered,
            String tip,
            String files,
            Predicate<String> stillThere) {}

    /** A file's new entry, and the entries that it may have on disk now. Any other is a collision. */
    private record Wanted(String entry, List<String> replaces) {}

    CheckoutUpdate(
            Repository checkout,
            String branch,
            String reason,
            String from,
            String to,
            Work work,
            boolean again,
            Runnable moveBranch) {
        this.checkout = checkout;
        this.reason = reason;
        run = work.run();
        this.moveBranch = from.equals(to) ? () -> {} : moveBranch;
        index = new Index(checkout);
        flags = index.flags();
        Map<String, Wanted> wanted = compare(from, to, work);
        findOnDisk(wanted, again);
        findFilesInTheWay();
        if (!collisions.isEmpty()) {
            throw FastForward.collision(branch, collisions);
        }
        FastForward.refuseUnlessWritable(checkout, files);
    }

    /** Lists the index entries to change, and returns the files to change. */
    private Map<String, Wanted> compare(String from, String to, Work work) {
        UnaryOperator<String> start = version(List.of());
        UnaryOperator<String> pending = version(index.changes(work.start(), work.pending()));
        UnaryOperator<String> stagedThen = version(index.changes(work.start(), work.staged()));
        UnaryOperator<String> stagedNow = version(index.stagedSince(work.start()));
        UnaryOperator<String> delivered = version(index.changes(work.start(), work.delivered()));
        UnaryOperator<String> tip = version(index.changes(work.start(), work.tip()));
        UnaryOperator<String> agent = version(index.changes(work.start(), work.files()));
        UnaryOperator<String> old = version(index.changes(work.start(), from));
        UnaryOperator<String> next = version(index.changes(work.start(), to));
        List<String> submodules = started.keySet().stream()
                .filter(path -> Index.isSubmodule(tip.apply(path)))
                .map(path -> path + "/")
                .toList();

        Map<String, Wanted> wanted = new TreeMap<>();
        for (String path : started.keySet()) {
            String before = old.apply(path);
            String after = next.apply(path);
            String staged = stagedNow.apply(path);
            if (!before.equals(after) && !staged.equals(after)) {
                // What was staged or pending at the start is saved in a ref. Anything else would be lost.
                if (!List.of(before, stagedThen.apply(path), pending.apply(path), delivered.apply(path))
                        .contains(staged)) {
                    collisions.add(path);
                }
                entries.add(new Change(path, staged, after));
            }
            if (work.stillThere().test(path) || submodules.stream().anyMatch(path::startsWith)) {
                continue;
            }
            // Where the agent went back to the starting commit's file, it discarded the pending edit, which stays.
            UnaryOperator<String> keepingPending =
                    entry -> asFile(entry.equals(start.apply(path)) ? pending.apply(path) : entry);
            String was = keepingPending.apply(delivered.apply(path));
            String is = keepingPending.apply(agent.apply(path));
            if (!is.equals(asFile(tip.apply(path)))) {
                if (!is.equals(was)) {
                    wanted.put(path, new Wanted(is, List.of(was)));
                }
            } else if (!is.equals(was) || (!is.equals(asFile(after)) && !before.equals(after))) {
                // The agent committed its file, or the merge changes it.
                wanted.put(path, new Wanted(asFile(after), List.of(was, asFile(before))));
            }
        }
        return wanted;
    }

    /** One version of the files, as a function from a path to its entry, given its changes since the starting commit. */
    private UnaryOperator<String> version(List<Change> changes) {
        Map<String, String> changed = new HashMap<>();
        for (Change change : changes) {
            started.put(change.path(), change.before());
            changed.put(change.path(), change.after());
        }
        return path -> changed.getOrDefault(path, requireNonNull(started.get(path)));
    }

    /** A submodule is no file of this checkout. */
    private static String asFile(String entry) {
        return Index.isSubmodule(entry) ? Index.absent(entry) : entry;
    }

    /** Finds out which of its allowed entries each file has. */
    private void findOnDisk(Map<String, Wanted> wanted, boolean again) {
        take(wanted, Wanted::entry);
        // A sparse checkout leaves these files out.
        index.matching(wanted.entrySet().stream()
                        .filter(file -> flags.skipWorktree().contains(file.getKey()))
                        .collect(Collectors.toMap(
                                Map.Entry::getKey,
                                file -> Index.absent(file.getValue().entry()))))
                .forEach(wanted::remove);
        take(wanted, file -> file.replaces().get(0));
        take(wanted, file -> file.replaces().get(file.replaces().size() - 1));
        if (again && !wanted.isEmpty()) {
            HalfWrittenFiles.remove(
                    checkout,
                    wanted.entrySet().stream()
                            .collect(Collectors.toMap(
                                    Map.Entry::getKey, file -> file.getValue().entry())));
            // Git deletes a file and then writes it, so a crash can leave none.
            take(wanted, file -> Index.absent(file.entry()));
        }
        collisions.addAll(wanted.keySet());
    }

    /** Moves the files that have this entry on disk from the wanted ones to the changes. */
    private void take(Map<String, Wanted> wanted, Function<Wanted, String> entry) {
        Map<String, String> expected = new HashMap<>();
        wanted.forEach((path, file) -> expected.put(path, entry.apply(file)));
        for (String path : index.matching(expected)) {
            Wanted file = requireNonNull(wanted.remove(path));
            if (!entry.apply(file).equals(file.entry())) {
                files.add(new Change(path, entry.apply(file), file.entry()));
            }
        }
    }

    /** Git would delete an ignored folder where a file goes, and an ignored file where a folder goes. */
    private void findFilesInTheWay() {
        List<Change> added =
                files.stream().filter(change -> Index.isAbsent(change.before())).toList();
        if (!added.isEmpty()) {
            Set<String> removed =
                    files.stream().filter(Change::removes).map(Change::path).collect(Collectors.toSet());
            try (ScratchIndex probe = new ScratchIndex(checkout)) {
                probe.set(added);
                probe.git().records("ls-files", "-z", "--killed").stream()
                        .filter(path -> !removed.contains(path))
                        .forEach(collisions::add);
            }
        }
    }

    /** Makes the changes, and takes them back if the index or the branch cannot follow. */
    public void apply() {
        write(files);
        try {
            index.apply(entries, flags);
            try {
                moveBranch.run();
            } catch (OutpostException e) {
                index.apply(reversed(entries), flags);
                throw e;
            }
        } catch (OutpostException e) {
            write(reversed(files));
            throw e;
        }
        // Git takes a submodule without a folder for a deleted one.
        entries.stream()
                .filter(entry -> Index.isSubmodule(entry.after()) && Index.isAbsent(entry.before()))
                .forEach(entry -> checkout.git()
                        .attempt((entry.path() + "\0").getBytes(ISO_8859_1), "checkout-index", "-q", "-z", "--stdin"));
    }

    /** Git compares every file once more before it writes the first. */
    private void write(List<Change> changes) {
        if (changes.isEmpty()) {
            return;
        }
        try (Quarantine objects = new Quarantine(checkout, run);
                ScratchIndex scratch = new ScratchIndex(objects.repository())) {
            scratch.set(changes);
            String after = scratch.tree();
            scratch.reset(changes.stream()
                    .filter(change -> !Index.isAbsent(change.before()))
                    .collect(Collectors.toMap(Change::path, Change::before)));
            // The setting means nothing to Git. It lets recovery recognise this process.
            Program.Exit exit = scratch.git()
                    .program("-c", "outpost.reason=" + reason, "read-tree", "-m", "-u", scratch.tree(), after)
                    .run();
            if (!exit.ok()) {
                throw FastForward.refused(checkout, exit.error());
            }
        }
    }

    private static List<Change> reversed(List<Change> changes) {
        return changes.stream().map(Change::reversed).toList();
    }
}
