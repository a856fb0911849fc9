package dev.outpost.cache;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.outpost.git.Git;
import dev.outpost.git.Names;
import dev.outpost.job.SandboxOptions;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Copies;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Keeps out of a prepared environment what the user supplied: the files, any copy of one, and whatever holds a secret of the run's. */
final class Unsaved {
    private static final int LARGEST_COPY = 1 << 20;

    private final OwnedRun run;
    private final Map<Layer.Root, List<String>> supplied;
    private final Set<String> contents = new HashSet<>();
    private final Map<String, String> telltales = new HashMap<>();

    Unsaved(OwnedRun run, SandboxOptions options, Copies copies) {
        this.run = run;
        supplied = Map.of(
                Layer.Root.HOME,
                        options.files().keySet().stream()
                                .filter(path -> path.startsWith("~/"))
                                .map(path -> Git.record(path.substring(2)))
                                .toList(),
                Layer.Root.WORKSPACE, copies.named().stream().map(Git::record).toList());
        Stream.concat(
                        options.files().values().stream(),
                        copies.named().stream().map(run.repository().root()::resolve))
                .filter(file -> Files.isRegularFile(file)
                        && file.toFile().length() > 0
                        && file.toFile().length() <= LARGEST_COPY)
                .forEach(file -> {
                    try {
                        contents.add(Files.readString(file, ISO_8859_1));
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                });
        run.secrets().telltales().forEach((text, name) -> telltales.put(Git.record(text), name));
    }

    LayerStore.Incoming leftOutOf(Layer.Root root, Path archive) {
        Predicate<String> isSupplied = name ->
                requireNonNull(supplied.get(root)).stream().anyMatch(path -> (name + "/").startsWith(path + "/"));
        Map<String, String> reasons = new LinkedHashMap<>();
        if (!contents.isEmpty() || !telltales.isEmpty()) {
            try {
                LayerWriter.read(archive, (name, entry, content) -> {
                    if (!isSupplied.test(name)) {
                        secretIn(name + "\n" + entry.getLinkName()).ifPresent(reason -> reasons.put(name, reason));
                        reason(content).ifPresent(reason -> reasons.put(name, reason));
                    }
                });
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        if (!reasons.isEmpty()) {
            run.announce(run.secrets()
                    .mask("These are left out of the prepared environment: "
                            + Names.few(reasons.entrySet().stream()
                                    .map(file -> (root == Layer.Root.HOME ? "~/" : "") + file.getKey() + " ("
                                            + Git.record(file.getValue()) + ")")
                                    .toList())
                            + ". Make them in a setup step."));
        }
        return new LayerStore.Incoming(
                root, archive, (name, folder) -> !isSupplied.test(name) && !reasons.containsKey(name));
    }

    /** Reads the file in pieces, each with the end of the one before, since a secret may span two. */
    private Optional<String> reason(InputStream content) throws IOException {
        int longest = telltales.keySet().stream().mapToInt(String::length).max().orElse(0);
        String piece = new String(content.readNBytes(LARGEST_COPY + 1), ISO_8859_1);
        if (contents.stream().anyMatch(piece::equals)) {
            return Optional.of("a copy of a supplied file");
        }
        String tail = "";
        while (!piece.isEmpty() && longest > 0) {
            String window = tail + piece;
            Optional<String> found = secretIn(window);
            if (found.isPresent()) {
                return found;
            }
            tail = window.substring(Math.max(0, window.length() - longest));
            piece = new String(content.readNBytes(LARGEST_COPY), ISO_8859_1);
        }
        return Optional.empty();
    }

    private Optional<String> secretIn(String text) {
        return telltales.entrySet().stream()
                .filter(telltale -> text.contains(telltale.getKey()))
                .map(telltale -> "it holds " + telltale.getValue())
                .findFirst();
    }
}
