package dev.outpost.project;

import static java.util.Objects.requireNonNull;

import dev.outpost.document.Option;
import dev.outpost.git.Git;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Links;
import dev.outpost.io.Scripts;
import dev.outpost.io.Sha256;
import dev.outpost.io.TextFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A private copy of the files that a devcontainer or Compose file refers to. The tools on the host see only this copy, which has
 * what an agent would get too: no link, nothing outside the checkout, and no ignored file but those that the job copies.
 */
public final class ProjectFiles {
    private static final int LARGEST_TEXT = 1 << 20;

    private final Project project;
    private final Path root;
    private final Path mirror;
    private @Nullable List<Path> listed;

    /** For a file that the user keeps outside the checkout, its folder stands in for that. */
    public ProjectFiles(Project project, Path file) {
        this.project = project;
        Path real = Links.resolve(Links.refuseInCheckout(file)).target();
        root = real.startsWith(project.root()) ? project.root() : requireNonNull(real.getParent());
        mirror = FileTrees.createPrivate(project.scratch().resolve("files"));
    }

    public Path root() {
        return root;
    }

    /** Where the copy of this path is, or would be. */
    public Path copyOf(Path real) {
        return mirror.resolve(real.getRoot().relativize(real.normalize()));
    }

    /** The other way. A path that is no copy's stays as it is. */
    public Path originalOf(Path path) {
        Path plain = path.normalize();
        return plain.startsWith(mirror) ? Path.of("/").resolve(mirror.relativize(plain)) : plain;
    }

    /** A tool's message with the user's paths in place of the copies'. */
    public String withOriginals(String message) {
        return message.replace(mirror.toString(), "");
    }

    /** Copies what may be had of this file or folder. Empty if that is nothing. A copy that is there stays as it is. */
    public Optional<Path> take(Path real) {
        List<Path> files = available(real.normalize());
        for (Path file : files) {
            if (Files.notExists(copyOf(file))) {
                try {
                    Files.createDirectories(copyOf(file).getParent());
                    Files.copy(file, copyOf(file), LinkOption.NOFOLLOW_LINKS);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        }
        return files.isEmpty() ? Optional.empty() : Optional.of(copyOf(real));
    }

    /** The same, and it fails with the reason. The kind is like "Compose file". */
    public Path require(Path real, String kind) {
        return take(real).orElseThrow(() -> {
            String subject = "The " + kind + " " + real.normalize();
            if (!real.normalize().startsWith(root)) {
                return Project.invalid(
                        subject + " lies outside " + root + ", and an agent can edit the file that names it.",
                        "Move it inside.");
            }
            if (Files.notExists(Links.refuseInCheckout(real))) {
                return Project.invalid(subject + " does not exist.", "Check the path.");
            }
            return Project.invalid(
                    subject + " is empty of files, or Git ignores it, so a sandbox does not get it.",
                    "Commit it, or name it: ‹--copy "
                            + Scripts.quote(root.relativize(real.normalize()).toString()) + "›");
        });
    }

    public String text(Path real, String kind) {
        require(real, kind);
        return TextFiles.read(real.normalize(), kind, LARGEST_TEXT);
    }

    /** A checksum of all that has been copied. */
    public String checksum() {
        return Sha256.of(inside(mirror)
                .map(file -> mirror.relativize(file) + " " + Files.isExecutable(file) + " " + Sha256.of(file))
                .collect(Collectors.joining("\n")));
    }

    private List<Path> available(Path real) {
        if (!real.startsWith(root) || !Links.resolve(real).links().isEmpty()) {
            return List.of();
        }
        if (!root.equals(project.root())) {
            return inside(real).toList();
        }
        if (listed == null) {
            listed = Stream.concat(
                            project.checkouts().stream()
                                    .flatMap(checkout -> checkout
                                            .git()
                                            .records("ls-files", "-z", "--cached", "--others", "--exclude-standard")
                                            .stream()
                                            .map(Git::readable)
                                            .map(checkout.root()::resolve)),
                            project.options().document().texts(Option.COPY).stream()
                                    .flatMap(copy -> inside(root.resolve(copy).normalize())))
                    .toList();
        }
        return listed.stream()
                .filter(file -> file.startsWith(real)
                        && Files.isRegularFile(file)
                        && Links.resolve(file).links().isEmpty())
                .distinct()
                .toList();
    }

    private static Stream<Path> inside(Path path) {
        return Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
                ? FileTrees.list(path).stream().flatMap(ProjectFiles::inside)
                : Stream.of(path).filter(file -> Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS));
    }
}
