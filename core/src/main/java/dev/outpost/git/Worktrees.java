package dev.outpost.git;

import dev.outpost.io.FileTrees;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds where a branch is in use, and whether Git is in the middle of something there. */
public final class Worktrees {
    private static final Map<String, String> OPERATIONS = Map.of(
            "MERGE_HEAD", "merge",
            "rebase-merge", "rebase",
            "rebase-apply", "rebase or am",
            "CHERRY_PICK_HEAD", "cherry-pick",
            "REVERT_HEAD", "revert",
            "sequencer", "cherry-pick or revert");

    private Worktrees() {}

    /** The checkout that has the branch, if one does. Fails if the branch is in the middle of an operation. */
    static Optional<Repository> holding(Repository repository, String branch) {
        String ref = "refs/heads/" + branch;
        refuseRebaseOf(repository, ref);
        Optional<Repository> checkout = repository.branch().equals(Optional.of(branch))
                ? Optional.of(repository)
                : listed(repository, ref).map(root -> open(repository, root));
        checkout.ifPresent(Worktrees::refuseOperationInProgress);
        return checkout;
    }

    private static Repository open(Repository repository, Path root) {
        return repository
                .checkoutAt(root, repository.commonDirectory())
                .orElseThrow(() -> new OutpostException(
                        ErrorCode.CONFLICT,
                        "The worktree " + root
                                + " has the branch checked out, but its .git no longer leads to this repository.",
                        "Look at that .git before you run Git there, then mend it: git worktree repair."));
    }

    public static void refuseOperationInProgress(Repository checkout) {
        OPERATIONS.forEach((file, operation) -> {
            if (Files.exists(checkout.gitDirectory().resolve(file))) {
                throw busy("A " + operation + " is in progress in " + checkout.root() + ".");
            }
        });
    }

    private static Optional<Path> listed(Repository repository, String ref) {
        String root = "";
        for (String record : repository.git().records("worktree", "list", "--porcelain", "-z")) {
            String line = Git.readable(record);
            if (line.startsWith("worktree ")) {
                root = line.substring("worktree ".length());
            } else if (line.equals("branch " + ref) && Files.isDirectory(Path.of(root))) {
                return Optional.of(Path.of(root));
            }
        }
        return Optional.empty();
    }

    /** A rebase detaches {@code HEAD}, so the list of worktrees does not show its branch. */
    private static void refuseRebaseOf(Repository repository, String ref) {
        List<Path> directories =
                new ArrayList<>(FileTrees.list(repository.commonDirectory().resolve("worktrees")));
        directories.add(repository.commonDirectory());
        for (Path directory : directories) {
            for (String file : List.of("rebase-merge/head-name", "rebase-apply/head-name")) {
                if (FileTrees.readIfPresent(directory.resolve(file)).strip().equals(ref)) {
                    throw busy("A rebase of " + ref.substring("refs/heads/".length()) + " is in progress.");
                }
            }
        }
    }

    private static OutpostException busy(String message) {
        return new OutpostException(ErrorCode.BUSY, message, "Finish or abort it.");
    }
}
