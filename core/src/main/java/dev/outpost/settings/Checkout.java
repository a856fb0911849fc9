package dev.outpost.settings;

import static java.util.Objects.requireNonNull;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Links;
import dev.outpost.io.TextFiles;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The user's checkout, found without starting Git, which the library does later and more strictly. */
public record Checkout(Path root) {
    /** The nearest directory at or above this one that has a {@code .git}. */
    public static Optional<Checkout> around(Path directory) {
        try {
            return Links.checkoutAround(directory.toRealPath()).map(Checkout::new);
        } catch (IOException e) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "The directory " + directory + " does not exist or cannot be read.",
                    "Check the path given to ‹--repo›.");
        }
    }

    public Path settingsFile() {
        return root.resolve("outpost.toml");
    }

    /** The image recipe. Its directory is the build's whole context, so that no ignored file can reach an image. */
    public Path recipe() {
        return root.resolve(".outpost").resolve("Dockerfile");
    }

    /** The files in the first of the places that the Dev Container specification names which has any. */
    public List<Path> devcontainers() {
        Path folder = root.resolve(".devcontainer");
        return Stream.of(folder.resolve("devcontainer.json"), root.resolve(".devcontainer.json"))
                .filter(Files::isRegularFile)
                .findFirst()
                .map(List::of)
                .orElseGet(() -> !Files.isDirectory(folder)
                        ? List.of()
                        : FileTrees.list(folder).stream()
                                .map(inner -> inner.resolve("devcontainer.json"))
                                .filter(Files::isRegularFile)
                                .toList());
    }

    /** Whether the checkout has this file. An agent may have made it a link to a host file, which is refused. */
    public boolean has(Path file) {
        boolean exists = Files.exists(file, LinkOption.NOFOLLOW_LINKS);
        if (Files.isSymbolicLink(requireNonNull(file.getParent()))
                || (exists && !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS))) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    file + " is not a plain file, or is reached through a link.",
                    "Replace it with a plain file.");
        }
        return exists;
    }

    /** Whether this is the checkout at that path, or one of its linked worktrees. */
    boolean belongsTo(Path repository) {
        try {
            Path real = repository.toRealPath();
            Path git = root.resolve(".git");
            if (real.equals(root) || !Files.isRegularFile(git)) {
                return real.equals(root);
            }
            String pointer = TextFiles.read(git, "file", 1 << 20)
                    .replaceFirst("^gitdir:", "")
                    .strip();
            return root.resolve(pointer)
                    .toRealPath()
                    .startsWith(real.resolve(".git").resolve("worktrees"));
        } catch (IOException e) {
            // A section may name a repository that this machine does not have.
            return false;
        }
    }
}
