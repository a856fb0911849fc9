package dev.outpost.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.git.Git;
import dev.outpost.git.Names;
import dev.outpost.git.NestedRepositories;
import dev.outpost.git.Repository;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Json;
import dev.outpost.io.Links;
import dev.outpost.io.Sha256;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Remedy;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what a checkout was like before an agent worked in it in place. Settings that it changed and repositories that it
 * made are then not trusted until the user accepts or undoes them. The entry is written first, so it holds after a crash too.
 */
public final class ExposedCheckouts {
    /** What later runs obey in a checkout. */
    public static final List<String> SETTINGS = List.of("outpost.toml", ".outpost");

    private final Path directory;

    /**
     * One run's use of a checkout.
     *
     * @param settings the digest of its settings before the run
     * @param known the folders that held repositories then; absent if the agent was not in a sandbox
     * @param appeared the folders that hold new ones; absent while the run lasts
     */
    record Exposure(
            String root,
            String settings,
            @Nullable List<String> known,
            @Nullable List<String> appeared) {
        boolean settingsChanged() {
            return !digest(Path.of(root)).equals(settings);
        }

        boolean suspects(Path folder) {
            if (appeared != null) {
                return appeared.contains(folder.toString());
            }
            return known != null
                    && folder.startsWith(root)
                    && !folder.toString().equals(root)
                    && !known.contains(folder.toString());
        }
    }

    public ExposedCheckouts(Host host) {
        directory = host.stateDirectory().resolve("exposed");
    }

    /** Call this before the agent can reach the checkout. The folders are those of {@link NestedRepositories}. */
    public void begin(String run, Path root, List<Path> nested, boolean sandboxed) {
        write(
                run,
                new Exposure(
                        root.toString(),
                        digest(root),
                        sandboxed ? nested.stream().map(Path::toString).toList() : null,
                        null));
    }

    /** Call this once the agent is gone. Returns a sentence for each thing that it left and that is not trusted. */
    public List<String> end(String run) {
        Exposure exposure = read(run).filter(open -> open.appeared() == null).orElse(null);
        if (exposure == null) {
            return List.of();
        }
        List<String> appeared = exposure.known() == null
                ? List.of()
                : NestedRepositories.in(Path.of(exposure.root())).stream()
                        .filter(exposure::suspects)
                        .map(Path::toString)
                        .toList();
        write(run, new Exposure(exposure.root(), exposure.settings(), exposure.known(), appeared));
        List<String> notes = new ArrayList<>();
        if (exposure.settingsChanged()) {
            notes.add("outpost.toml or .outpost changed in your checkout, so no command obeys them. "
                    + new Remedy(acceptOrUndo(run)).forCommandLine());
        }
        if (!appeared.isEmpty()) {
            List<String> names = appeared.stream()
                    .map(folder -> Git.record(
                            Path.of(exposure.root()).relativize(Path.of(folder)).toString()))
                    .toList();
            notes.add("New Git repositories appeared inside your checkout: " + Names.few(names)
                    + ". The agent wrote their settings and hooks, so read those before you run Git there.");
        }
        if (notes.isEmpty()) {
            accept(run);
        }
        return notes;
    }

    /** Whether this run left something that the user has neither accepted nor undone. */
    public boolean awaitsUser(String run) {
        Exposure exposure = read(run).orElse(null);
        if (exposure == null) {
            return false;
        }
        List<String> appeared = exposure.appeared();
        boolean awaits = appeared == null
                || (Files.isDirectory(Path.of(exposure.root())) && exposure.settingsChanged())
                || appeared.stream().anyMatch(folder -> Files.exists(Path.of(folder, ".git")));
        if (!awaits) {
            accept(run);
        }
        return awaits;
    }

    /** Trusts what the run left from now on. */
    public void accept(String run) {
        FileTrees.delete(directory.resolve(run + ".json"));
    }

    /** Fails if this checkout's settings are not as they were before an agent worked in it. */
    public void requireOwnSettings(Path root) {
        refuse(
                exposure -> exposure.root().equals(root.toString()) && exposure.settingsChanged(),
                "outpost.toml or .outpost in " + root + " changed while the agent of run %s worked there.");
    }

    /** Opens the checkout that holds this directory, unless an agent may have written its Git directory. */
    public static Repository open(Host host, Path directory) {
        Links.checkoutAround(Links.resolve(directory).target())
                .ifPresent(new ExposedCheckouts(host)::requireOwnRepository);
        return Repository.open(host.environment(), directory);
    }

    /** Fails if the repository at this root appeared while an agent could write there. */
    public void requireOwnRepository(Path root) {
        refuse(
                exposure -> exposure.suspects(root),
                root.resolve(".git")
                        + " appeared while the agent of run %s worked there, and its settings could run any program.");
    }

    private void refuse(Predicate<Exposure> distrusted, String message) {
        // Commands that need no state directory work without one.
        for (Path file : Files.isDirectory(directory) ? FileTrees.list(directory) : List.<Path>of()) {
            String run = String.valueOf(file.getFileName()).replaceFirst("\\.json$", "");
            if (awaitsUser(run) && read(run).filter(distrusted).isPresent()) {
                throw new OutpostException(ErrorCode.PROTECTED_PATH, message.replace("%s", run), acceptOrUndo(run));
            }
        }
    }

    private static String acceptOrUndo(String run) {
        return "Read the change. Then undo it, or accept it: ‹outpost land --force " + run + "›";
    }

    private Optional<Exposure> read(String run) {
        return Optional.of(FileTrees.readIfPresent(directory.resolve(run + ".json")))
                .filter(json -> !json.isEmpty())
                .map(json -> Json.MAPPER.readValue(json, Exposure.class));
    }

    private void write(String run, Exposure exposure) {
        FileTrees.replace(
                FileTrees.createPrivate(directory).resolve(run + ".json"), Json.MAPPER.writeValueAsBytes(exposure));
    }

    private static String digest(Path root) {
        MessageDigest digest = Sha256.digest();
        try (OutputStream out = new DigestOutputStream(OutputStream.nullOutputStream(), digest)) {
            for (String name : SETTINGS) {
                describe(root.resolve(name), out);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    private static void describe(Path path, OutputStream out) throws IOException {
        out.write((path + "\0").getBytes(UTF_8));
        if (Files.isSymbolicLink(path)) {
            out.write(("link " + Files.readSymbolicLink(path)).getBytes(UTF_8));
        } else if (Files.isDirectory(path) && Files.isReadable(path)) {
            for (Path entry : FileTrees.list(path)) {
                describe(entry, out);
            }
        } else if (Files.isRegularFile(path) && Files.isReadable(path)) {
            out.write((Files.size(path) + "\0").getBytes(UTF_8));
            Files.copy(path, out);
        }
    }
}
