package dev.outpost.workspace;

import static java.util.Objects.requireNonNull;

import dev.outpost.git.Quarantine;
import dev.outpost.git.Repository;
import dev.outpost.provider.Host;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;

/** Adjusts a plan for a merge of the user's branch in the workspace. */
public final class TargetMerge {
    private final Plan plan;
    private final Repository repository;

    public TargetMerge(Host host, Plan plan) {
        this.plan = plan;
        repository = plan.root().open(host.environment());
    }

    /**
     * Leaves out the uncommitted files that the merge is about to write again: pending edits that the user has since committed.
     *
     * @param again whether the files are those of the same merge, which an earlier agent did not finish
     */
    public Plan prepared(String commit, boolean again) {
        Part root = plan.root();
        String files = root.inherited();
        if (files == null) {
            return plan;
        }
        List<String> paths = new ArrayList<>(repository.changedPaths(plan.base(), commit));
        paths.retainAll(new HashSet<>(repository.changedPaths(root.start(), files)));
        if (!again) {
            paths.removeAll(new HashSet<>(root.byTheAgent(repository, paths, files)));
        }
        if (paths.isEmpty()) {
            return plan;
        }
        String rest = Quarantine.make(
                repository,
                plan.id(),
                List.of(files),
                writer -> writer.commit(writer.overlay(files, root.start(), paths), "Uncommitted work", files));
        return withRoot(root.startingAt(root.start(), rest));
    }

    /** The plan once the agent has committed the merge. A copy of the checkout then counts as made at that commit. */
    public Plan committed(String commit) {
        Snapshot before = plan.root().before();
        if (!plan.copiesCheckout() || before == null) {
            return plan.withBase(commit);
        }
        String staged = Quarantine.make(
                repository,
                plan.id(),
                List.of(commit, before.work()),
                writer -> writer.commit(
                        moved(writer, before, requireNonNull(before.index()), commit), "Staged files", commit));
        String pending = Quarantine.make(
                repository,
                plan.id(),
                List.of(staged, before.work()),
                writer -> writer.commit(
                        moved(writer, before, before.work(), commit), "Pending edits", commit, staged, before.work()));
        repository.updateRefs(List.of("update " + plan.ref("before") + " " + pending));
        String index = repository.git().text("rev-parse", staged + "^{tree}");
        boolean clean = plan.root().pending().isEmpty();
        return withRoot(plan.root()
                        .withBefore(new Snapshot(
                                commit,
                                commit,
                                clean ? commit : pending,
                                index,
                                false,
                                List.of(),
                                List.of(),
                                List.of())))
                .withBase(commit);
    }

    /** The tree of the commit, with those of the user's edits that the commit does not replace. */
    private String moved(Repository writer, Snapshot before, String edits, String commit) {
        List<String> paths = new ArrayList<>(repository.changedPaths(before.head(), edits));
        paths.removeAll(new HashSet<>(repository.changedPaths(before.head(), commit)));
        return writer.overlay(commit, edits, paths);
    }

    private Plan withRoot(Part root) {
        return plan.withParts(plan.parts().stream()
                .map(part -> part.path().isEmpty() ? root : part)
                .toList());
    }
}
