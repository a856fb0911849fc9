package dev.outpost.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.outpost.result.OutpostException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads and sets entries of a checkout's index. Paths are {@link Git#records}, and an entry is a mode and an id. */
final class Index {
    /** A shell takes any file name, where Java takes only those that are text. */
    private static final String UNREADABLE =
            "for f; do [ -h \"./$f\" ] || { [ -f \"./$f\" ] && [ -r \"./$f\" ]; } || printf '%s\\0' \"$f\"; done";

    private final Repository checkout;
    private final Git git;

    Index(Repository checkout) {
        this.checkout = checkout;
        git = checkout.git();
    }

    /** One path's entries in two commits. An entry is all zeros where the path is absent. */
    record Change(String path, String before, String after) {
        Change reversed() {
            return new Change(path, after, before);
        }

        boolean removes() {
            return isAbsent(after);
        }
    }

    static boolean isAbsent(String entry) {
        return entry.startsWith("000000");
    }

    /** The entry that stands for no file, in the same hash format. */
    static String absent(String entry) {
        return entry.replaceAll("\\S", "0");
    }

    static boolean isSubmodule(String entry) {
        return entry.startsWith("160000");
    }

    List<Change> changes(String from, String to) {
        return from.equals(to)
                ? List.of()
                : parse(git.records("diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to));
    }

    /** The changes from this tree to the index. */
    List<Change> stagedSince(String tree) {
        return parse(git.records(
                "diff-index",
                "--cached",
                "--ita-invisible-in-index",
                "-z",
                "--no-renames",
                "--ignore-submodules=none",
                tree,
                "--"));
    }

    private static List<Change> parse(List<String> records) {
        List<Change> changes = new ArrayList<>();
        for (int i = 0; i < records.size(); i += 2) {
            String[] fields = records.get(i).substring(1).split(" ");
            changes.add(new Change(records.get(i + 1), fields[0] + " " + fields[2], fields[1] + " " + fields[3]));
        }
        return changes;
    }

    /** The paths whose entry is not the one in this tree. */
    Set<String> differingFrom(String tree) {
        return stagedSince(tree).stream().map(Change::path).collect(Collectors.toCollection(HashSet::new));
    }

    /** The tracked files that the user has deleted without staging it. */
    Set<String> deletedFiles() {
        return new HashSet<>(git.records("diff-files", "-z", "--name-only", "--diff-filter=D", "--ignore-submodules"));
    }

    /** The entries whose files Git was told not to look at, by the user or by a sparse checkout. */
    record Flags(Set<String> assumeUnchanged, Set<String> skipWorktree) {}

    Flags flags() {
        Flags flags = new Flags(new HashSet<>(), new HashSet<>());
        for (String record : git.records("ls-files", "-z", "-v")) {
            char tag = record.charAt(0);
            if (Character.isLowerCase(tag)) {
                flags.assumeUnchanged().add(record.substring(2));
            }
            if (Character.toUpperCase(tag) == 'S') {
                flags.skipWorktree().add(record.substring(2));
            }
        }
        return flags;
    }

    /** Gives each path its new entry. No file is touched. */
    void apply(List<Change> changes) {
        if (!changes.isEmpty()) {
            set(git, changes);
            refresh(git);
        }
    }

    /** The same, and sets these flags again, which a new entry lacks. */
    void apply(List<Change> changes, Flags flags) {
        apply(changes);
        List<String> present = changes.stream()
                .filter(change -> !change.removes())
                .map(Change::path)
                .toList();
        update(git, present.stream().filter(flags.assumeUnchanged()::contains).toList(), "--assume-unchanged");
        update(git, present.stream().filter(flags.skipWorktree()::contains).toList(), "--skip-worktree");
    }

    /** The paths whose file in the checkout already is what the change would make it. */
    Set<String> alreadyApplied(List<Change> changes) {
        return matching(changes.stream().collect(Collectors.toMap(Change::path, Change::after)));
    }

    /** The paths whose file on disk is what its entry says, whatever the index and the ignore rules say of it. */
    Set<String> matching(Map<String, String> entries) {
        Map<String, String> present = new HashMap<>();
        Map<String, String> absent = new HashMap<>();
        // Git reports a missing file only for an entry, and any id serves for that.
        entries.forEach((path, entry) -> (isAbsent(entry) ? absent : present)
                .put(path, isAbsent(entry) ? "100644 " + entry.substring(7).replace('0', '1') : entry));
        Set<String> matching = new HashSet<>(present.keySet());
        try (ScratchIndex probe = new ScratchIndex(checkout)) {
            if (!present.isEmpty()) {
                probe.reset(present);
                probe.git()
                        .records("diff-files", "-z", "--name-only", "--ignore-submodules")
                        .forEach(matching::remove);
            }
            if (!absent.isEmpty()) {
                probe.reset(absent);
                matching.addAll(probe.git()
                        .records("diff-files", "-z", "--name-only", "--diff-filter=D", "--ignore-submodules"));
            }
        }
        return matching;
    }

    static void set(Git git, List<Change> changes) {
        // Removals go first, since a file may take the place of a directory.
        String input = changes.stream()
                .sorted(Comparator.comparing(change -> !change.removes()))
                .map(change -> change.after() + "\t" + change.path() + "\0")
                .collect(Collectors.joining());
        git.feed(input.getBytes(ISO_8859_1), "update-index", "-z", "--index-info");
    }

    /** Runs {@code git update-index} with these options on the paths, if there are any. */
    static void update(Git git, Collection<String> paths, String... options) {
        if (!paths.isEmpty()) {
            String[] arguments = Stream.of(Stream.of("update-index"), Stream.of(options), Stream.of("-z", "--stdin"))
                    .flatMap(some -> some)
                    .toArray(String[]::new);
            git.feed((String.join("\0", paths) + "\0").getBytes(ISO_8859_1), arguments);
        }
    }

    /** Stages these files, and returns those that it had to leave out because they are no files that the user can read. */
    static List<String> addReadable(Git git, Collection<String> paths) {
        String[] options = {"--add", "--remove", "--replace"};
        try {
            update(git, paths, options);
            return List.of();
        } catch (OutpostException e) {
            List<String> unreadable = Git.split(git.other(List.of("xargs", "-0", "sh", "-c", UNREADABLE, "sh"))
                    .input((String.join("\0", paths) + "\0").getBytes(ISO_8859_1))
                    .run()
                    .bytes());
            Set<String> rest = new TreeSet<>(paths);
            unreadable.forEach(rest::remove);
            update(git, rest, options);
            return unreadable;
        }
    }

    static void refresh(Git git) {
        // Its status only says whether files differ.
        git.attempt(new byte[0], "update-index", "-q", "--ignore-submodules", "--unmerged", "--refresh");
    }
}
