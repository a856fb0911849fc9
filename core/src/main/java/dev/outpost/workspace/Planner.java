package dev.outpost.workspace;

import static java.util.Objects.requireNonNull;

import dev.outpost.git.Branch;
import dev.outpost.git.Branches;
import dev.outpost.git.Git;
import dev.outpost.git.Names;
import dev.outpost.git.Repository;
import dev.outpost.git.Worktrees;
import dev.outpost.job.BranchMode;
import dev.outpost.job.SandboxOptions;
import dev.outpost.provider.Placement;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the user's repository and makes a {@link Plan}, or refuses. It changes nothing. */
public final class Planner {
    private Planner() {}

    /** An origin replaces the checked-out branch in {@code integrate} mode. */
    public static Plan plan(String id, Repository repository, SandboxOptions options, @Nullable Origin origin) {
        BranchMode mode = options.branchMode();
        Placement placement = options.sandboxProvider().capabilities().placement();
        boolean current = mode.kind() == BranchMode.Kind.CURRENT;
        if (current && placement == Placement.REMOTE) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "This sandbox works on a copy of the repository, so it cannot use the branch mode 'current'.",
                    "Use --branch-mode integrate, or --branch NAME");
        }
        Branches branches = Branches.of(repository);
        String target = origin != null
                ? origin.target()
                : mode.branch().or(branches::checkedOut).orElse(current ? Branch.DETACHED : null);
        String start = origin != null
                ? origin.start()
                : mode.branch().isPresent()
                        ? namedStart(repository, mode)
                        : branches.tip().orElseGet(() -> head(repository));
        String branch = mode.kind() == BranchMode.Kind.INTEGRATE ? Plan.jobBranch(id) : requireNonNull(target);
        if (options.includeUncommitted() && !start.equals(head(repository))) {
            throw invalid(
                    "Your uncommitted changes belong to HEAD, and the run starts from another commit.",
                    "Leave out --include-uncommitted.");
        }
        if (mode.kind() != BranchMode.Kind.CURRENT) {
            refuseNameClash(branches, branch);
        }
        List<Part> parts = new ArrayList<>(List.of(Part.of("", repository, branch, start)));
        addSubmodules(parts.get(0), repository, current || options.includeUncommitted(), parts);
        if (current) {
            for (Part part : parts) {
                Repository checkout = part.path().isEmpty() ? repository : part.open(repository.environment());
                Worktrees.refuseOperationInProgress(checkout);
                if (placement == Placement.MOUNTED) {
                    refuseFilters(checkout);
                }
            }
        }
        return new Plan(id, placement, mode.kind(), target, start, List.copyOf(parts));
    }

    public static String head(Repository repository) {
        return repository
                .resolve("HEAD")
                .orElseThrow(() -> invalid(
                        "The repository " + repository.root() + " has no commit yet.",
                        "Make one: git commit --allow-empty -m Start"));
    }

    private static String namedStart(Repository repository, BranchMode mode) {
        String branch = mode.branch().orElseThrow();
        if (branch.startsWith("-")
                || branch.equals("HEAD")
                || branch.indexOf(0) >= 0
                || repository
                        .git()
                        .ask("check-ref-format", "refs/heads/" + branch)
                        .isEmpty()) {
            throw invalid("'" + branch + "' is not a valid branch name.", "Choose another: --branch NAME");
        }
        Optional<String> from = mode.from()
                .map(revision -> repository
                        .resolve(revision)
                        .orElseThrow(() -> invalid(
                                "'" + revision + "' names no commit in " + repository.root() + ".",
                                "Give --from a branch, a tag or a commit.")));
        return repository.resolve("refs/heads/" + branch).or(() -> from).orElseGet(() -> head(repository));
    }

    /** Git cannot have both {@code a} and {@code a/b}, and would say so only when the work is done. */
    private static void refuseNameClash(Branches branches, String branch) {
        for (String other : branches.names()) {
            if (branch.startsWith(other + "/") || other.startsWith(branch + "/")) {
                throw invalid(
                        "The branch " + branch + " cannot exist beside " + other + ".",
                        "Rename that one, or choose another: --branch NAME");
            }
        }
    }

    private static void addSubmodules(Part parent, Repository repository, boolean current, List<Part> parts) {
        if (!Files.isRegularFile(repository.root().resolve(".gitmodules"))) {
            return;
        }
        List<String> entries = current
                ? repository.git().records("ls-files", "-z", "--stage")
                : repository.git().records("ls-tree", "-r", "-z", parent.start());
        for (String entry : entries) {
            if (!entry.startsWith("160000 ")) {
                continue;
            }
            String[] fields = entry.split("[ \t]", 4);
            String path = Git.readable(fields[3]);
            Path directory = repository.root().resolve(path);
            if (!Files.exists(directory.resolve(".git"))) {
                continue;
            }
            Repository submodule = Repository.open(repository.environment(), directory);
            String fullPath = parent.path().isEmpty() ? path : parent.path() + "/" + path;
            String start = submodule
                    .resolve(current ? "HEAD" : fields[2])
                    .orElseThrow(() -> invalid(
                            "The submodule " + fullPath + " lacks the commit that the run would start from.",
                            "Fetch it: git submodule update --recursive"));
            String branch = current ? submodule.branch().orElse(Branch.DETACHED) : Branch.DETACHED;
            Part part = Part.of(fullPath, submodule, branch, start);
            parts.add(part);
            addSubmodules(part, submodule, current, parts);
        }
    }

    /** A container lacks the filter, so it would commit a file that the filter encrypts in clear. */
    private static void refuseFilters(Repository checkout) {
        for (String key : checkout.config().keySet()) {
            String filter = key.replaceFirst("^filter\\.([A-Za-z0-9_-]+)\\.(clean|process)$", "$1");
            if (filter.equals(key) || filter.equals("lfs")) {
                continue;
            }
            List<String> files = checkout.git().records("ls-files", "-z", ":(attr:filter=" + filter + ")");
            if (!files.isEmpty()) {
                throw new OutpostException(
                        ErrorCode.UNSUPPORTED,
                        "The Git filter '" + filter + "' does not run in a container, so " + Names.few(files)
                                + " would be committed unfiltered.",
                        "Use --branch-mode integrate");
            }
        }
    }

    private static OutpostException invalid(String message, String remedy) {
        return new OutpostException(ErrorCode.INVALID_INPUT, message, remedy);
    }
}
