package dev.outpost.workspace;

import static java.util.Objects.requireNonNull;

import dev.outpost.git.LargeFiles;
import dev.outpost.git.Repository;
import dev.outpost.io.FileTrees;
import dev.outpost.io.HostFailures;
import dev.outpost.io.Program;
import dev.outpost.provider.Host;
import dev.outpost.provider.Lease;
import dev.outpost.provider.Mount;
import dev.outpost.provider.Placement;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The way in: the work tree and private Git directories that the agent sees. */
public final class Workspace {
    /** The status of {@code fill.sh} in a workspace that lacks what the host wrote. */
    private static final int NOT_MOUNTED = 98;

    /** Its status where the checkout's own Git directory shows, and not the private one, which has a file {@link #COVER}. */
    private static final int NOT_COVERED = 96;

    private static final String COVER = "outpost-cover";

    /** In each part's Git directory, where {@code files.sh} reads it. */
    private static final String LARGE_INDEX = "outpost-large";

    private final Host host;
    private final Plan plan;
    private final Path directory;

    public Workspace(Host host, Plan plan) {
        this(host, plan, directory(host, plan.id()));
    }

    private Workspace(Host host, Plan plan, Path directory) {
        this.host = host;
        this.plan = plan;
        this.directory = directory;
    }

    /** One for a helper, inside the run's own and so deleted with it. */
    public static Workspace ofHelper(Host host, Plan plan) {
        return new Workspace(host, plan, directory(host, plan.id()).resolve("helper"));
    }

    /** The host directory that holds it. */
    public Path directory() {
        return directory;
    }

    public static Path directory(Host host, String run) {
        return host.stateDirectory().resolve("workspaces").resolve(run);
    }

    /** The work tree on the host. On remote placement it only holds what is about to be uploaded. */
    public Path tree() {
        return plan.inPlace()
                ? Path.of(plan.root().location().root())
                : directory().resolve("tree");
    }

    public Guest in(Lease lease) {
        return new Guest(
                lease,
                switch (plan.placement()) {
                    case HOST -> tree().toString();
                    case MOUNTED -> Mount.WORK_TREE;
                    case REMOTE -> lease.directory() + "/workspace";
                });
    }

    /**
     * Writes the host's side. No untrusted code has seen any of it yet.
     *
     * @param depth how many commits a remote sandbox gets, or zero for all
     */
    public void create(Copies copies, int depth) {
        if (plan.inRepository()) {
            plan.parts()
                    .forEach(
                            part -> giveLargeFiles(part, Path.of(part.location().gitDirectory())));
            return;
        }
        try {
            FileTrees.createPrivate(directory());
            for (Part part : plan.parts()) {
                create(part, copies, depth);
            }
            if (!plan.inPlace()) {
                copies.copyInto(tree());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void create(Part part, Copies copies, int depth) throws IOException {
        Repository source = part.open(host.environment());
        Path gitDirectory = plan.inPlace()
                ? new Mounts(host, plan, this).coveringDirectory(part)
                : tree().resolve(part.path()).resolve(".git");
        PrivateGitDirectory own = new PrivateGitDirectory(source, plan, part, gitDirectory);
        if (plan.placement() == Placement.REMOTE) {
            Seed seed = new Seed(source, part, gitDirectory, depth);
            Map<String, String> tags = tags(source, part, seed::includes);
            own.write(tags, copies.patterns(part));
            seed.write(tags.values());
        } else {
            own.write(tags(source, part, commit -> true), copies.patterns(part));
            own.borrowObjects();
        }
        if (plan.inPlace()) {
            FileTrees.write(gitDirectory.resolve(COVER), "");
        }
        giveLargeFiles(part, gitDirectory);
    }

    public LargeFiles largeFiles(Part part) {
        return new LargeFiles(part.open(host.environment()), directory().resolve("large-" + plan.numberOf(part)));
    }

    private void giveLargeFiles(Part part, Path gitDirectory) {
        LargeFiles large = largeFiles(part);
        if (large.exist()) {
            FileTrees.copy(large.index(), gitDirectory.resolve(LARGE_INDEX));
            if (!plan.inPlace()) {
                large.copyTo(tree().resolve(part.path()));
            }
        }
    }

    /** What a sandbox must mount to see the workspace, once that is created. */
    public List<Mount> mounts() {
        return plan.placement() == Placement.MOUNTED ? new Mounts(host, plan, this).all() : List.of();
    }

    /** Sends what a remote sandbox lacks, checks the sandbox's tools, and checks the files out. */
    public void fill(Guest guest) {
        if (plan.placement() == Placement.REMOTE) {
            Upload.move(host, tree(), guest);
        }
        fill(guest, plan.parts());
    }

    /** Gets a new sandbox ready for a work tree that an earlier one has left on the host. */
    public void takeUp(Guest guest) {
        fill(guest, List.of());
    }

    private void fill(Guest guest, List<Part> parts) {
        List<String> arguments =
                new ArrayList<>(List.of(plan.placement().name(), plan.inPlace() ? "in-place" : "copy"));
        parts.forEach(part -> arguments.addAll(List.of("./" + part.path(), startingTree(part), startingIndex(part))));
        Program.Exit exit = guest.script(WorkspaceScripts.command("fill.sh", arguments));
        WorkspaceScripts.refuseMissingTool(exit);
        if (exit.status() == NOT_COVERED) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "The engine lost the mount that keeps the agent away from your .git.",
                    "Leave out ‹--in-place›.");
        }
        if (exit.status() == NOT_MOUNTED) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "The sandbox cannot see this machine's files: its workspace is empty.",
                    "Send it a copy of the repository instead: ‹--isolated›");
        }
        if (!exit.ok()) {
            throw new OutpostException(
                    ErrorCode.SETUP_FAILED,
                    "The repository could not be checked out in the sandbox: " + exit.error(),
                    HostFailures.remedy(exit.error(), "Check the sandbox with: outpost doctor"));
        }
    }

    private String startingTree(Part part) {
        return part.startingFiles()
                .map(commit -> part.open(host.environment()).git().text("rev-parse", commit + "^{tree}"))
                .orElse("HEAD");
    }

    /** A copy of the checkout has the user's edits staged as they were, unless it goes on from an earlier run's work. */
    private String startingIndex(Part part) {
        Snapshot before = part.before();
        if (part.path().isEmpty() && !part.start().equals(plan.base())) {
            // The user's index does not know the earlier run's commits.
            return plan.inPlace() ? part.start() : "HEAD";
        }
        return plan.copiesCheckout()
                        && before != null
                        && part.inherited() == null
                        && part.startingFiles().isPresent()
                ? requireNonNull(before.index())
                : "HEAD";
    }

    /** Deletes what it can of a mounted work tree whose sandbox may still be running. {@link #delete} must follow. */
    public void deleteEarly() {
        if (plan.placement() == Placement.MOUNTED && !plan.inPlace()) {
            FileTrees.emptyWhileInUse(tree());
        }
    }

    public void delete() {
        if (plan.inRepository()) {
            plan.parts()
                    .forEach(part -> FileTrees.delete(Path.of(part.location().gitDirectory(), LARGE_INDEX)));
        }
        FileTrees.delete(directory());
    }

    /** The ids of the tags in the part's history, by their refs. */
    private static Map<String, String> tags(Repository source, Part part, Predicate<String> included) {
        return source.git()
                .text(
                        "for-each-ref",
                        "--merged=" + part.start(),
                        "--format=%(refname) %(objectname) %(*objectname)",
                        "refs/tags")
                .lines()
                .map(line -> line.split(" "))
                .filter(fields -> included.test(fields[fields.length - 1]))
                .collect(Collectors.toMap(fields -> fields[0], fields -> fields[1], (first, second) -> first));
    }
}
