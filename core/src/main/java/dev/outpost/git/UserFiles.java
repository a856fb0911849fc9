package dev.outpost.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.Program;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Saves the index and the files of the user's checkout as commits. It changes neither, and enters no nested repository. */
public final class UserFiles implements AutoCloseable {
    private static final Pattern UNREADABLE_FOLDER =
            Pattern.compile("(?m)^warning: could not open directory '(.*)': [^:]*$");

    private final Repository checkout;
    private final ScratchIndex index;
    private final String head;
    private final LargeFiles large;
    private final List<String> unreadable = new ArrayList<>();

    /**
     * What was saved.
     *
     * @param staged the tree of the index
     * @param visible a commit with the files as {@code git status} sees them; the head if nothing is pending
     * @param all a commit that holds the visible one, and also the edits that the index hides, if those were asked for
     * @param ignored the ignored files and folders, as {@link Git#records}
     * @param unreadable the files and folders that were left out because the user cannot read them, likewise
     */
    public record Saved(String staged, String visible, String all, List<String> ignored, List<String> unreadable) {}

    /** The repository is that of a {@link Quarantine}, which the caller then accepts. Large files are kept apart. */
    public UserFiles(Repository checkout, String head, LargeFiles large) {
        this.large = large;
        this.checkout = checkout;
        this.head = head;
        index = new ScratchIndex(checkout);
    }

    /**
     * Saves the checkout.
     *
     * @param submodules the saved commit of each submodule, by its path
     * @param withHidden whether to look at the files that are marked {@code assume-unchanged} or {@code skip-worktree}
     */
    public Saved save(Map<String, String> submodules, boolean withHidden) {
        index.copy(checkout.gitDirectory().resolve("index"));
        String staged = staged();
        List<String> ignored = new ArrayList<>();
        boolean changed = addChanges(ignored);
        submodules.forEach((path, commit) ->
                index.git().text("update-index", "--add", "--cacheinfo", "160000," + commit + "," + path));
        String files = changed || !submodules.isEmpty() ? index.tree() : staged;
        String onDisk = withHidden && addHiddenEdits() ? index.tree() : files;

        String[] committed = checkout.git()
                .text("rev-list", "-1", "--no-commit-header", "--format=%T @%ct +0000", head, "--")
                .split(" ", 2);
        // The author, date and messages are those of snapshot.sh, so an untouched workspace gives the same commits.
        Git author = checkout.git().config("i18n.commitEncoding", "UTF-8");
        for (String role : List.of("GIT_AUTHOR_", "GIT_COMMITTER_")) {
            author = author.with(role + "NAME", "Outpost")
                    .with(role + "EMAIL", "outpost@localhost")
                    .with(role + "DATE", committed[1]);
        }
        String visible = head;
        if (!staged.equals(committed[0]) && !staged.equals(files)) {
            visible = commitFiles(author, files, head, commitStaged(author, staged));
        } else if (!files.equals(committed[0])) {
            visible = commitFiles(author, files, head);
        }
        String all = onDisk.equals(files)
                ? visible
                : commitFiles(author, onDisk, head, commitStaged(author, staged), visible);
        return new Saved(staged, visible, all, ignored, unreadable);
    }

    private String staged() {
        Program.Exit exit = index.git().program("write-tree", "--missing-ok").run();
        if (!exit.ok() && exit.error().contains("unmerged")) {
            throw new OutpostException(
                    ErrorCode.BUSY, "There are unresolved conflicts in " + checkout.root() + ".", "Resolve them.");
        }
        return Git.checked(exit, "write-tree").text();
    }

    /** Returns whether any file differs from the index. Unlike {@code git add}, this runs no Git inside a submodule. */
    private boolean addChanges(List<String> ignored) {
        List<String> removed = new ArrayList<>();
        List<String> written = new ArrayList<>();
        List<String> untracked = new ArrayList<>();
        Set<String> unstaged = new HashSet<>();
        Program.Exit status = index.git()
                .feed(
                        new byte[0],
                        "status",
                        "--porcelain",
                        "-z",
                        "--no-renames",
                        "--untracked-files=all",
                        "--ignored=matching",
                        "--ignore-submodules=all");
        UNREADABLE_FOLDER
                .matcher(status.error())
                .results()
                .forEach(folder -> unreadable.add(Git.record(folder.group(1))));
        for (String record : Git.split(status.bytes())) {
            String path = record.substring(3);
            char state = record.charAt(1);
            if (state == '!') {
                ignored.add(path);
            } else if (state == 'D') {
                removed.add(path);
            } else if (record.charAt(0) == 'D') {
                unstaged.add(path);
            } else if (state != ' ' && !path.endsWith("/")) {
                (state == '?' && !unstaged.contains(path) ? untracked : written).add(path);
            }
        }
        Set<String> apart = LargeFiles.among(checkout, untracked);
        unreadable.addAll(large.keep(apart));
        untracked.stream().filter(path -> !apart.contains(path)).forEach(written::add);
        Index.update(index.git(), removed, "--force-remove");
        unreadable.addAll(Index.addReadable(index.git(), written));
        return !removed.isEmpty() || !written.isEmpty();
    }

    /** Returns whether the index hides any file. One that a sparse checkout leaves out is not a deletion. */
    private boolean addHiddenEdits() {
        Index.Flags flags = new Index(checkout).flags();
        if (flags.assumeUnchanged().isEmpty() && flags.skipWorktree().isEmpty()) {
            return false;
        }
        Index.update(index.git(), flags.assumeUnchanged(), "--no-assume-unchanged");
        Index.update(index.git(), flags.skipWorktree(), "--no-skip-worktree");
        Index.addReadable(
                index.git(),
                index.git().records("diff-files", "-z", "--name-only", "--diff-filter=d", "--ignore-submodules"));
        return true;
    }

    private String commitStaged(Git author, String tree) {
        return author.text("commit-tree", "-p", head, "-m", "Staged files", tree);
    }

    private static String commitFiles(Git author, String tree, String... parents) {
        List<String> arguments = new ArrayList<>(List.of("commit-tree", tree));
        Stream.of(parents).distinct().forEach(parent -> arguments.addAll(List.of("-p", parent)));
        return author.feed("Uncommitted work\n\n".getBytes(UTF_8), arguments.toArray(String[]::new))
                .text();
    }

    /** The paths that differ between two commits, and whose files on disk are no longer those of the second. */
    public static List<String> changedSince(Repository checkout, String from, String saved) {
        Index index = new Index(checkout);
        List<Index.Change> changes = index.changes(from, saved);
        Set<String> same = index.alreadyApplied(changes);
        return changes.stream()
                .map(Index.Change::path)
                .filter(path -> !same.contains(path))
                .toList();
    }

    @Override
    public void close() {
        index.close();
    }
}
