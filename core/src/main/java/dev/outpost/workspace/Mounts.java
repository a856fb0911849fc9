package dev.outpost.workspace;

import dev.outpost.git.GitInputs;
import dev.outpost.git.NestedRepositories;
import dev.outpost.io.FileTrees;
import dev.outpost.provider.Host;
import dev.outpost.provider.Mount;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a container mounts: the work tree, the user's objects read-only, and a cover over each of the user's Git directories. */
final class Mounts {

    private final Host host;
    private final Plan plan;
    private final Workspace workspace;

    Mounts(Host host, Plan plan, Workspace workspace) {
        this.host = host;
        this.plan = plan;
        this.workspace = workspace;
    }

    /** Where a part's private directory appears when the checkout's {@code .git} is a file. */
    static String behindPointer(int part) {
        return "/outpost/git/" + part;
    }

    /** The private directory that hides a part's own from an agent in place. */
    Path coveringDirectory(Part part) {
        return workspace.directory().resolve("git-" + plan.numberOf(part));
    }

    List<Mount> all() {
        List<Mount> mounts = new ArrayList<>(List.of(Mount.writable(workspace.tree(), Mount.WORK_TREE)));
        Set<Path> borrowed = new LinkedHashSet<>();
        try {
            for (Part part : plan.parts()) {
                Path common = Path.of(part.location().commonDirectory());
                if (plan.inPlace()) {
                    refuseExposed(common);
                    cover(part, mounts);
                }
                Path objects = common.resolve("objects").toRealPath();
                addWithAlternates(objects, borrowed);
                // Git LFS looks for its objects beside an alternate.
                Optional.of(objects.resolveSibling("lfs/objects"))
                        .filter(Files::isDirectory)
                        .ifPresent(borrowed::add);
            }
            if (plan.inPlace()) {
                refuseExposed(host.stateDirectory().toRealPath());
                protect(mounts);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // At their own paths, so that the alternates of the user's repository resolve too.
        borrowed.forEach(objects -> mounts.add(Mount.readOnly(objects, objects.toString())));
        return mounts;
    }

    private void cover(Part part, List<Mount> mounts) {
        int number = plan.numberOf(part);
        Path dotGit = dotGit(part);
        String covered = inSandbox(dotGit);
        if (Files.isSymbolicLink(dotGit)) {
            throw exposed(dotGit);
        } else if (Files.isDirectory(dotGit)) {
            mounts.add(Mount.writable(coveringDirectory(part), covered));
        } else {
            Path pointer = workspace.directory().resolve("pointer-" + number);
            FileTrees.write(pointer, "gitdir: " + behindPointer(number) + "\n");
            mounts.add(Mount.writable(coveringDirectory(part), behindPointer(number)));
            mounts.add(Mount.readOnly(pointer, covered));
        }
    }

    /**
     * Makes read-only what the user's Git runs or obeys. Each folder above becomes a mount of its own, since the agent could
     * otherwise rename it and put another in its place.
     */
    private void protect(List<Mount> mounts) throws IOException {
        Path root = workspace.tree();
        Set<Path> covered = plan.parts().stream().map(Mounts::dotGit).collect(Collectors.toSet());
        Set<Path> readOnly = new TreeSet<>();
        for (Part part : plan.parts()) {
            for (GitInputs.Input input : GitInputs.of(part.open(host.environment()))) {
                if (input.hooks() && Files.notExists(input.path(), LinkOption.NOFOLLOW_LINKS)) {
                    Files.createDirectories(input.path());
                }
                readOnly.add(input.path());
            }
        }
        NestedRepositories.in(root).forEach(folder -> readOnly.add(folder.resolve(".git")));
        readOnly.removeAll(covered);

        Set<Path> above = new TreeSet<>();
        for (Path path : Stream.concat(readOnly.stream(), covered.stream()).toList()) {
            if (readOnly.stream().anyMatch(other -> !other.equals(path) && path.startsWith(other))) {
                continue;
            }
            if (readOnly.contains(path)) {
                if (Files.isSymbolicLink(path) || Files.notExists(path)) {
                    throw exposed(path);
                }
                mounts.add(Mount.readOnly(path, inSandbox(path)));
            }
            Stream.iterate(path.getParent(), folder -> !root.equals(folder), Path::getParent)
                    .forEach(above::add);
        }
        above.forEach(folder -> mounts.add(Mount.writable(folder, inSandbox(folder))));
        mounts.sort(Comparator.comparingInt(mount -> mount.target().length()));
    }

    private String inSandbox(Path path) {
        return Mount.WORK_TREE + "/" + workspace.tree().relativize(path);
    }

    private void refuseExposed(Path directory) {
        if (directory.startsWith(workspace.tree())
                && plan.parts().stream().noneMatch(part -> directory.startsWith(dotGit(part)))) {
            throw exposed(directory);
        }
    }

    private static Path dotGit(Part part) {
        return Path.of(part.location().root(), ".git");
    }

    private static void addWithAlternates(Path objects, Set<Path> borrowed) {
        if (Files.isDirectory(objects) && borrowed.add(objects)) {
            FileTrees.readIfPresent(objects.resolve("info/alternates"))
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .forEach(line -> addWithAlternates(objects.resolve(line).normalize(), borrowed));
        }
    }

    private static OutpostException exposed(Path path) {
        return new OutpostException(
                ErrorCode.UNSUPPORTED,
                "An agent in your checkout could replace or create " + path + ", which Git or Outpost obeys.",
                "Leave out ‹--in-place›.");
    }
}
