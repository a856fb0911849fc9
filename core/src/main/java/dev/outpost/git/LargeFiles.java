package dev.outpost.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.FileTrees;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The untracked files of a checkout that would make its Git directory grow with every run. Their objects are kept in a
 * folder that goes with the workspace. One enters the repository only if the agent changes it.
 */
public final class LargeFiles {
    /** How much of the untracked files is saved in the repository, in bytes. */
    private static final long SAVED_IN_GIT = 4 << 20;

    private final Repository checkout;
    private final Path directory;

    public LargeFiles(Repository checkout, Path directory) {
        this.checkout = checkout;
        this.directory = directory;
    }

    /** Of these untracked {@link Git#records}, the ones that are left when the smallest have been saved in Git. */
    static Set<String> among(Repository checkout, List<String> untracked) {
        Map<String, Long> sizes = new HashMap<>();
        for (String path : untracked) {
            File file = new File(checkout.root().toFile(), Git.readable(path));
            long size = file.length();
            sizes.put(path, size > 0 && Files.isSymbolicLink(file.toPath()) ? 0 : size);
        }
        Set<String> large = new TreeSet<>();
        long total = 0;
        for (Map.Entry<String, Long> file : sizes.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .toList()) {
            total += file.getValue();
            if (total > SAVED_IN_GIT) {
                large.add(file.getKey());
            }
        }
        return large;
    }

    /** Keeps the checkout's large files as they are now, except those that one of these commits has. */
    public void keepThoseNotIn(List<String> commits) {
        Set<String> large = among(
                checkout,
                checkout.git().records("ls-files", "-z", "--others", "--exclude-standard").stream()
                        .filter(path -> !path.endsWith("/"))
                        .toList());
        for (String commit : large.isEmpty() ? List.<String>of() : commits) {
            checkout.git().records("ls-tree", "-r", "-z", "--name-only", commit).forEach(large::remove);
        }
        keep(large);
    }

    /** Returns those of the paths that could not be read. */
    List<String> keep(Set<String> paths) {
        if (paths.isEmpty()) {
            return List.of();
        }
        FileTrees.createPrivate(objects());
        List<String> unreadable = Index.addReadable(git(), paths);
        FileTrees.replace(directory.resolve("tree"), git().text("write-tree").getBytes(UTF_8));
        return unreadable;
    }

    public boolean exist() {
        return !tree().isEmpty();
    }

    public void copyTo(Path workTree) {
        git().text("checkout-index", "--all", "--force", "--prefix=" + workTree + "/");
    }

    /** A Git index of the files, by which a script tells whether they have changed. */
    public Path index() {
        return directory.resolve("index");
    }

    /** The files that this commit has with other content. */
    public List<String> changedIn(String commit, String run) {
        try (Quarantine reader = withObjects(run)) {
            return reader.repository()
                    .git()
                    .records(
                            "diff-tree", "-r", "-z", "--no-renames", "--name-only", "--diff-filter=MT", tree(), commit);
        }
    }

    /** The files that the checkout no longer has as they were. */
    public List<String> changedInCheckout(String run) {
        try (Quarantine reader = withObjects(run)) {
            return UserFiles.changedSince(reader.repository(), checkout.git().text("mktree"), tree());
        }
    }

    /**
     * Makes a commit like this one of the user's files, which also has these large ones as they were.
     *
     * @return the same commit if it has them already
     */
    public String addTo(String saved, List<String> parents, List<String> paths, String run) {
        try (Quarantine quarantine = withObjects(run)) {
            Repository writer = quarantine.repository();
            String files = writer.overlay(saved, tree(), paths);
            if (writer.changedPaths(saved, files).isEmpty()) {
                return saved;
            }
            FileTrees.copy(directory.resolve("lfs/objects"), checkout.lfsObjects());
            String commit = writer.commit(files, "Uncommitted work", parents.toArray(String[]::new));
            quarantine.acceptMade(commit, List.of(saved, saved + "^{tree}"));
            return commit;
        }
    }

    private Quarantine withObjects(String run) {
        Quarantine quarantine = new Quarantine(checkout, run);
        quarantine.borrow(objects());
        return quarantine;
    }

    private String tree() {
        return FileTrees.readIfPresent(directory.resolve("tree"));
    }

    private Path objects() {
        return directory.resolve("objects");
    }

    private Git git() {
        return ScratchIndex.using(checkout.writingTo(objects()), index())
                .config("core.compression", "0")
                .config("core.looseCompression", "0")
                .config("pack.compression", "0")
                .config("core.bigFileThreshold", "32m")
                .config("lfs.storage", directory.resolve("lfs").toString());
    }
}
