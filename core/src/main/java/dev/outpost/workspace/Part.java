package dev.outpost.workspace;

import static java.util.Objects.requireNonNull;

import dev.outpost.git.Repository;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One repository in a workspace: the user's own, or a submodule of it. Stored in the run record.
 *
 * @param path where it lies in the work tree; empty for the user's own repository
 * @param inode of its Git directory, which an agent in the user's checkout could exchange for another
 * @param branch the branch that the agent works on, or {@code HEAD}
 * @param before the user's index and pending files, where the agent gets to see them
 * @param inherited a commit whose files an earlier run left uncommitted
 * @param delivered a commit with the agent's files as the user's checkout last got them
 */
public record Part(
        String path,
        Repository.Location location,
        long inode,
        String branch,
        String start,
        @Nullable Snapshot before,
        @Nullable String inherited,
        @Nullable String delivered) {

    public static Part of(String path, Repository repository, String branch, String start) {
        return new Part(path, repository.location(), inodeOf(repository), branch, start, null, null, null);
    }

    Part withBefore(Snapshot before) {
        return new Part(path, location, inode, branch, start, before, inherited, delivered);
    }

    public Part withDelivered(String files) {
        return new Part(path, location, inode, branch, start, before, inherited, files);
    }

    /** The agent goes on with the pending edits that an earlier run was given, so its changes are measured against those. */
    Part withCheckoutOf(Part earlier, boolean isCopy) {
        return new Part(
                path, location, inode, branch, start, earlier.before, inherited, isCopy ? earlier.delivered : null);
    }

    /** Starting at this commit, with the files of the other as uncommitted changes. */
    Part startingAt(String commit, @Nullable String files) {
        return new Part(path, location, inode, branch, commit, before, files, delivered);
    }

    /** What the part holds before any agent has worked. */
    public Snapshot asStarted() {
        return new Snapshot(
                start,
                start,
                Objects.requireNonNullElse(inherited, start),
                null,
                false,
                List.of(),
                List.of(),
                List.of());
    }

    /** The commit whose files the workspace starts with, unless that is the start. */
    public Optional<String> startingFiles() {
        return Optional.ofNullable(inherited)
                .or(() ->
                        pending().filter(commit -> requireNonNull(before).head().equals(start)));
    }

    /** The commit that holds the user's pending edits, if there were any. */
    public Optional<String> pending() {
        return Optional.ofNullable(before)
                .filter(saved -> !saved.work().equals(saved.head()))
                .map(Snapshot::work);
    }

    /** The paths that the agent changed and did not commit. The user's pending edits that it left alone are not among them. */
    public List<String> uncommitted(Repository repository, Snapshot work) {
        return byTheAgent(repository, repository.changedPaths(work.head(), work.work()), work.work());
    }

    /** Those of the paths whose content in this commit is not simply the user's pending edit. */
    public List<String> byTheAgent(Repository repository, List<String> paths, String commit) {
        if (paths.isEmpty() || pending().isEmpty()) {
            return paths;
        }
        Set<String> touched = new HashSet<>(repository.changedPaths(pending().get(), commit));
        return paths.stream().filter(touched::contains).toList();
    }

    /** A commit with the files that the agent was given, or that the checkout last got from it. */
    public String given() {
        return Objects.requireNonNullElse(delivered, before == null ? start : before.work());
    }

    /** What goes before a path of this part to name it from the user's root. */
    public String prefix() {
        return path.isEmpty() ? "" : path + "/";
    }

    /** The path of a direct or deeper submodule from here. */
    Optional<String> pathTo(Part other) {
        String prefix = prefix();
        return other.path.startsWith(prefix) && !other.path.equals(path)
                ? Optional.of(other.path.substring(prefix.length()))
                : Optional.empty();
    }

    public Repository open(Map<String, String> environment) {
        Repository repository = new Repository(environment, location);
        if (!path.isEmpty() && inodeOf(repository) != inode) {
            throw new OutpostException(
                    ErrorCode.CONFLICT,
                    "The Git directory of the submodule " + path + " was replaced during the run.",
                    "Look at " + location.gitDirectory() + " before you run Git there.");
        }
        return repository;
    }

    private static long inodeOf(Repository repository) {
        try {
            return (Long) Files.getAttribute(repository.gitDirectory(), "unix:ino");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
