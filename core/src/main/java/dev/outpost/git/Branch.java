package dev.outpost.git;

import dev.outpost.io.Program;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Moves one of the user's branches. The checkout is updated first and the branch last, so a move that a crash cut short
 * can be made again. The caller holds the repository's landing lock.
 */
public final class Branch {
    /** The name that stands for a detached checkout. */
    public static final String DETACHED = "HEAD";

    private final Repository repository;
    private final String name;
    private final String reason;

    /** The reason goes into the reflog. */
    public Branch(Repository repository, String name, String reason) {
        this.repository = repository;
        this.name = name;
        this.reason = reason;
    }

    public Optional<String> tip() {
        return repository.resolve(ref());
    }

    /** A merge of the two, made away from any checkout by the repository of a {@link Quarantine}. */
    public String merged(Repository writer, String tip, String work, String message) {
        List<String> nested = changedOnBothSides(writer, tip, work);
        if (!nested.isEmpty()) {
            throw conflict(work, nested);
        }
        List<String> records = mergeTree(writer, tip, work);
        if (records.size() > 1) {
            throw conflict(work, records.subList(1, records.size()));
        }
        return writer.commit(records.get(0), message, tip, work);
    }

    /** The tree of such a merge, with any conflicts marked in its files. */
    public String mergedWithMarkers(Repository writer, String tip, String work) {
        return changedOnBothSides(writer, tip, work).isEmpty()
                ? mergeTree(writer, tip, work).get(0)
                : work;
    }

    /** The tree, and then the paths with conflicts. Some conflicts between folders have no path. */
    private static List<String> mergeTree(Repository writer, String tip, String work) {
        Program.Exit exit = writer.git()
                .program("merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", tip, work)
                .run();
        List<String> records = Git.split(exit.bytes());
        if (exit.status() == 1 && !records.isEmpty()) {
            return records.size() > 1 ? records : List.of(records.get(0), "a renamed folder");
        }
        Git.checked(exit, "merge-tree");
        return records;
    }

    /** The nested repositories, other than trusted submodules, that Git would open to merge their two commits. */
    private static List<String> changedOnBothSides(Repository repository, String tip, String work) {
        List<String> nested = new Index(repository)
                .changes(tip, work).stream()
                        .filter(change -> Index.isSubmodule(change.before()) && Index.isSubmodule(change.after()))
                        .map(Index.Change::path)
                        .filter(path -> repository.submodule(Git.readable(path)).isEmpty())
                        .toList();
        if (nested.isEmpty()) {
            return nested;
        }
        String base = repository.mergeBase(tip, work).orElse(tip);
        return nested.stream()
                .filter(repository.changedPaths(base, tip)::contains)
                .filter(repository.changedPaths(base, work)::contains)
                .toList();
    }

    private OutpostException conflict(String work, List<String> paths) {
        return new OutpostException(
                ErrorCode.CONFLICT,
                "The work conflicts with newer commits on " + name + ", in " + Names.few(paths) + ".",
                "Merge it yourself: git merge " + work.substring(0, 12));
    }

    public void create(String commit) {
        swap("", commit);
    }

    /** Deletes the branch if that commit holds all of it, and no checkout has it. */
    public void deleteIfAncestorOf(String commit) {
        tip().filter(tip -> repository.resolve(commit).isPresent()
                        && repository.isAncestor(tip, commit)
                        && Worktrees.holding(repository, name).isEmpty())
                .ifPresent(tip -> repository.updateRefs(List.of("delete " + ref() + " " + tip)));
    }

    /** Whether some checkout has it. */
    public boolean isInUse() {
        return Worktrees.holding(repository, name).isPresent();
    }

    /** The reflog's words for the move that made the branch, unless they have expired. */
    public Optional<String> madeBy() {
        return repository
                .git()
                .text("log", "--walk-reflogs", "--no-show-signature", "--format=%gs", ref(), "--")
                .lines()
                .reduce((later, earlier) -> earlier);
    }

    /** Moves a branch that no checkout has to an earlier commit. */
    public void moveBack(String from, String to) {
        swap(from, to);
    }

    /**
     * Moves the branch forward, with its checkout if it has one.
     *
     * @param keepEdits whether files that differ from the old commit are the agent's own, and stay as they are
     * @param again whether an earlier attempt was cut short
     */
    public void fastForward(String from, String to, boolean keepEdits, boolean again) {
        Optional<Repository> checkout =
                name.equals(DETACHED) ? Optional.of(checkout()) : Worktrees.holding(repository, name);
        if (checkout.isPresent()) {
            new FastForward(checkout.get(), name, from, to, reason).run(keepEdits, again);
        } else {
            swap(from, to);
        }
    }

    /**
     * Moves the branch of a checkout whose files are already in place.
     *
     * @param indexAtStart the tree that was staged when the run began; what the user staged since stays staged
     */
    public void moveInPlace(String from, String to, String indexAtStart) {
        Index index = new Index(checkout());
        Set<String> stagedMeanwhile = index.differingFrom(from);
        if (!stagedMeanwhile.isEmpty()) {
            stagedMeanwhile.retainAll(index.differingFrom(indexAtStart));
        }
        List<Index.Change> changes = index.changes(from, to).stream()
                .filter(change -> !stagedMeanwhile.contains(change.path()))
                .toList();
        index.apply(changes);
        try {
            swap(from, to);
        } catch (OutpostException e) {
            index.apply(changes.stream().map(Index.Change::reversed).toList());
            throw e;
        }
    }

    /**
     * Works out how to move the branch and give its checkout the agent's files. It changes nothing, and fails if that would
     * overwrite a change of the user's.
     *
     * @param again whether an earlier attempt was cut short
     */
    public CheckoutUpdate prepare(String from, String to, CheckoutUpdate.Work work, boolean again) {
        return new CheckoutUpdate(checkout(), name, reason, from, to, work, again, () -> swap(from, to));
    }

    public boolean isCheckedOut() {
        return repository.branch().orElse(DETACHED).equals(name);
    }

    private Repository checkout() {
        Worktrees.refuseOperationInProgress(repository);
        String now = repository.branch().orElse(DETACHED);
        if (!now.equals(name)) {
            throw new OutpostException(
                    ErrorCode.CONFLICT,
                    "The checkout " + repository.root() + " went from " + name + " to " + now + " during the run.",
                    "Switch back.");
        }
        return repository;
    }

    private void swap(String from, String to) {
        Program.Exit exit = repository
                .git()
                .program("update-ref", "--no-deref", "-m", reason, ref(), to, from)
                .run();
        if (!exit.ok() && !tip().orElse("").equals(from)) {
            throw new OutpostException(
                    ErrorCode.CONFLICT,
                    "The branch " + name + " moved while the work was landing.",
                    "Look at the branch's history with git log.");
        }
        Git.checked(exit, "update-ref");
    }

    private String ref() {
        return name.equals(DETACHED) ? name : "refs/heads/" + name;
    }
}
