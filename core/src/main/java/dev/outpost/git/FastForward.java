package dev.outpost.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.git.Index.Change;
import dev.outpost.io.HostFailures;
import dev.outpost.io.Program;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.File;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Brings a checkout and its branch to a later commit, without overwriting anything of the user's. */
final class FastForward {
    private static final long ROOM_TO_SPARE = 8L << 30;

    private final Repository checkout;
    private final String branch;
    private final String from;
    private final String to;
    private final String reason;
    private final Index index;

    FastForward(Repository checkout, String branch, String from, String to, String reason) {
        this.checkout = checkout;
        this.branch = branch;
        this.from = from;
        this.to = to;
        this.reason = reason;
        index = new Index(checkout);
    }

    void run(boolean keepEdits, boolean again) {
        List<Change> changes = index.changes(from, to);
        refuseUnlessWritable(checkout, changes);
        if (again && !keepEdits) {
            Set<String> untouched =
                    index.alreadyApplied(changes.stream().map(Change::reversed).toList());
            HalfWrittenFiles.remove(
                    checkout,
                    changes.stream()
                            .filter(change -> !untouched.contains(change.path()))
                            .collect(Collectors.toMap(Change::path, Change::after)));
        } else if (!keepEdits) {
            refuseRestoringDeletedFiles(changes);
            if (merge().ok()) {
                return;
            }
        }
        // Git refuses a file that differs from the index even when it is just what the merge would write, as it is
        // after a crash. Staging the new entry tells Git to leave that file alone.
        List<Change> inPlace = inPlace(changes, keepEdits);
        index.apply(inPlace);
        Program.Exit exit = merge();
        if (!exit.ok()) {
            index.apply(inPlace.stream().map(Change::reversed).toList());
            throw failure(exit);
        }
    }

    private List<Change> inPlace(List<Change> changes, boolean keepEdits) {
        Set<String> staged = index.differingFrom(from);
        Set<String> matching = index.alreadyApplied(
                keepEdits ? changes.stream().map(Change::reversed).toList() : changes);
        return changes.stream()
                .filter(change -> !staged.contains(change.path()) && matching.contains(change.path()) != keepEdits)
                .toList();
    }

    /** Git would quietly write such a file again. */
    private void refuseRestoringDeletedFiles(List<Change> changes) {
        Set<String> deleted = index.deletedFiles();
        List<String> restored = changes.stream()
                .filter(change -> !change.removes() && deleted.contains(change.path()))
                .map(Change::path)
                .toList();
        if (!restored.isEmpty()) {
            throw collision(branch, restored);
        }
    }

    /** Git would stop halfway at a full disk or a folder that it may not change, and leave a checkout that is neither commit. */
    static void refuseUnlessWritable(Repository checkout, List<Change> changes) {
        Set<String> folders = changes.stream()
                .map(change -> change.path().substring(0, change.path().lastIndexOf('/') + 1))
                .collect(Collectors.toCollection(TreeSet::new));
        for (String name : folders) {
            File folder = new File(checkout.root().toFile(), Git.readable(name));
            while (!folder.isDirectory() && folder.getParentFile() != null) {
                folder = folder.getParentFile();
            }
            if (!folder.canWrite() || !folder.canExecute()) {
                throw new OutpostException(
                        ErrorCode.CONFLICT,
                        "The work changes files in " + folder + ", where you may not write.",
                        "Make that folder writable.");
            }
        }
        refuseWithoutRoom(checkout, changes);
    }

    private static void refuseWithoutRoom(Repository checkout, List<Change> changes) {
        long free = checkout.root().toFile().getUsableSpace();
        if (free > ROOM_TO_SPARE) {
            return;
        }
        String ids = changes.stream()
                .filter(change -> !change.removes())
                .map(change -> change.after().substring(7) + "\n")
                .collect(Collectors.joining());
        long needed = checkout.git()
                        .feed(ids.getBytes(UTF_8), "cat-file", "--batch-check=%(objectsize)")
                        .text()
                        .lines()
                        .mapToLong(size -> 4096 + (size.matches("\\d+") ? Long.parseLong(size) : 0))
                        .sum()
                + checkout.gitDirectory().resolve("index").toFile().length();
        if (needed > free) {
            throw HostFailures.of(
                    "No space left in " + checkout.root() + ": the new files need " + (needed / 1024) + " kB.", null);
        }
    }

    private Program.Exit merge() {
        return checkout.git()
                .config("branch." + branch + ".mergeOptions", "")
                .with("GIT_REFLOG_ACTION", reason)
                .attempt(
                        new byte[0],
                        "merge",
                        "-q",
                        "--ff-only",
                        "--no-overwrite-ignore",
                        "--no-autostash",
                        "--no-verify-signatures",
                        // Unused by a fast-forward, but it lets recovery recognise this process.
                        "-m",
                        reason,
                        to);
    }

    private OutpostException failure(Program.Exit exit) {
        String error = exit.error();
        if (error.contains("would be overwritten")
                || error.contains("would be removed")
                || error.contains("would lose")) {
            return collision(
                    branch,
                    error.lines()
                            .filter(line -> line.startsWith("\t"))
                            .map(line -> Git.record(line.strip()))
                            .toList());
        }
        return refused(checkout, error);
    }

    static OutpostException refused(Repository checkout, String error) {
        if (HostFailures.isFullDisk(error)) {
            return HostFailures.of("The checkout could not be updated: " + error, null);
        }
        return new OutpostException(
                ErrorCode.CONFLICT, "Git would not update " + checkout.root() + ": " + error, "Fix what Git reports.");
    }

    static OutpostException collision(String branch, Collection<String> paths) {
        return new OutpostException(
                ErrorCode.CONFLICT,
                "Landing on " + branch + " would overwrite your changes to " + Names.few(paths) + ".",
                "Commit, stash or move them.");
    }
}
