package dev.outpost.io;

import static java.util.Objects.requireNonNull;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Follows symbolic links, and refuses those that an agent may have made. */
public final class Links {
    /** As many as Linux follows. */
    private static final int MOST = 40;

    private Links() {}

    /** Where a path leads, whether or not anything is there, and the links on the way. */
    public record Resolved(Path target, List<Path> links) {}

    public static Resolved resolve(Path path) {
        List<Path> links = new ArrayList<>();
        return new Resolved(resolve(path.toAbsolutePath(), links), List.copyOf(links));
    }

    private static Path resolve(Path path, List<Path> links) {
        Path at = requireNonNull(path.getRoot());
        for (Path name : path) {
            Path next = at.resolve(name).normalize();
            if (Files.isSymbolicLink(next) && links.size() < MOST) {
                links.add(next);
                try {
                    next = resolve(at.resolve(Files.readSymbolicLink(next)), links);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
            at = next;
        }
        return at;
    }

    /**
     * Returns the path, unless it leads through a link inside a Git checkout. An agent can commit a link in the place of a
     * file that a later run reads, and so choose which file of the host that run is given.
     */
    public static Path refuseInCheckout(Path path) {
        Resolved resolved = resolve(path);
        for (Path link : resolved.links()) {
            if (checkoutAround(requireNonNull(link.getParent())).isPresent()) {
                throw new OutpostException(
                        ErrorCode.INVALID_INPUT,
                        link + " is a link inside a checkout, so an agent may have made it.",
                        "If you mean " + resolved.target() + ", name that path instead.");
            }
        }
        return path;
    }

    /** The nearest directory at or above this one that has a {@code .git}. */
    public static Optional<Path> checkoutAround(Path directory) {
        return Stream.iterate(directory, Objects::nonNull, Path::getParent)
                .filter(at -> Files.exists(at.resolve(".git")))
                .findFirst();
    }
}
