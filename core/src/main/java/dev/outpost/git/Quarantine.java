package dev.outpost.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.FileTrees;
import dev.outpost.io.HostFailures;
import dev.outpost.io.Program;
import dev.outpost.io.Sha256;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Holds new objects apart from the user's until they are complete and checked. They then enter the repository as a pack with
 * a {@code .keep} file, because {@code git gc --prune=now} deletes any other object whose ref it has not seen yet.
 */
public final class Quarantine implements AutoCloseable {
    private final Repository repository;
    private final Path directory;
    private final Git git;
    private final String name;

    /** The name makes a later attempt of the same run clear what a crash left behind. */
    public Quarantine(Repository repository, String name) {
        this.repository = repository;
        this.name = name;
        // Not under objects/, where gc deletes temporary folders.
        directory = repository.commonDirectory().resolve("tmp_outpost-" + name);
        FileTrees.delete(directory);
        FileTrees.write(directory.resolve("info/alternates"), "../objects\n");
        git = repository().git();
    }

    /** Lets {@link #repository()} read the objects of another folder too. */
    void borrow(Path objects) {
        FileTrees.write(directory.resolve("info/alternates"), "../objects\n" + objects + "\n");
    }

    /** The user's repository, writing its new objects here. */
    public Repository repository() {
        return repository.writingTo(directory);
    }

    /** Makes a commit through {@link #repository()}, and brings what it has beyond the known commits into the user's. */
    public static String make(
            Repository repository, String run, List<String> known, Function<Repository, String> maker) {
        try (Quarantine quarantine = new Quarantine(repository, run)) {
            String commit = maker.apply(quarantine.repository());
            quarantine.acceptMade(commit, known);
            return commit;
        }
    }

    /** Packs a commit that was made through {@link #repository()}, and accepts it. */
    public void acceptMade(String commit, List<String> known) {
        if (!known.contains(commit)) {
            String wanted = commit + "\n"
                    + known.stream().map(other -> "^" + other + "\n").collect(Collectors.joining());
            Path packs = FileTrees.createPrivate(directory.resolve("pack"));
            git.config("pack.useBitmaps", "false")
                    .feed(
                            wanted.getBytes(UTF_8),
                            "pack-objects",
                            "-q",
                            "--revs",
                            "--missing=allow-any",
                            packs.resolve("pack").toString());
            accept();
        }
    }

    /** Lets gc have the packs that were accepted under this name. What is still needed must have a ref by now. */
    public static void release(Repository repository, String name) {
        FileTrees.delete(repository.commonDirectory().resolve("tmp_outpost-" + name));
        FileTrees.list(repository.commonDirectory().resolve("objects/pack")).stream()
                .filter(file -> file.toString().endsWith(".keep")
                        && FileTrees.readIfPresent(file).equals(keptFor(name)))
                .forEach(FileTrees::delete);
    }

    private static String keptFor(String name) {
        return "outpost " + name + "\n";
    }

    /** Takes a pack. Fails unless it is well formed, and completes the history from the known commits to the tip. */
    public void receive(InputStream pack, String tip, List<String> known) {
        // A partial clone lacks objects that the new trees still name.
        boolean partial = repository.mayLackObjects();
        refuseUnless(git.program("index-pack", "--stdin", partial ? "--fsck-objects" : "--strict")
                .input(pack)
                .run());
        List<String> walk = new ArrayList<>(List.of("rev-list", "--objects", "--quiet"));
        if (partial) {
            walk.add("--missing=allow-promisor");
        }
        walk.addAll(List.of(tip + "^{commit}", "--not"));
        walk.addAll(known);
        refuseUnless(git.program(walk).run());
    }

    /** Takes an LFS object. Fails unless its content has the hash that is its name. */
    public void receiveLfs(String oid, Consumer<OutputStream> source) {
        MessageDigest digest = Sha256.digest();
        try {
            Path file = Files.createDirectories(directory.resolve("lfs")).resolve(oid);
            try (FileOutputStream out = new FileOutputStream(file.toFile())) {
                source.accept(new DigestOutputStream(out, digest));
                out.getFD().sync();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (!HexFormat.of().formatHex(digest.digest()).equals(oid)) {
            throw damaged("the LFS object " + oid + " has other content");
        }
    }

    /** Moves the packs and LFS objects into the user's repository, where they are safe from gc until {@link #release}. */
    public void accept() {
        Path packs = repository.commonDirectory().resolve("objects/pack");
        FileTrees.list(directory.resolve("lfs"))
                .forEach(file -> move(file, repository.lfsObject(String.valueOf(file.getFileName()))));
        FileTrees.list(directory.resolve("pack")).stream()
                .map(file -> String.valueOf(file.getFileName()))
                .filter(file -> file.endsWith(".pack"))
                .map(file -> packs.resolve(file.replace(".pack", ".keep")))
                .filter(Files::notExists)
                .forEach(keep -> FileTrees.write(keep, keptFor(name)));
        // Git takes a pack for complete once its index is there.
        FileTrees.list(directory.resolve("pack")).stream()
                .sorted(Comparator.comparing(file -> file.toString().endsWith(".idx")))
                .forEach(file -> move(file, packs.resolve(file.getFileName())));
    }

    @Override
    public void close() {
        FileTrees.delete(directory);
    }

    private static void move(Path from, Path to) {
        try {
            Files.createDirectories(to.getParent());
            if (!Files.exists(to)) {
                Files.move(from, to);
            }
        } catch (FileAlreadyExistsException e) {
            // Files are named after their content: another run brought the same one.
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void refuseUnless(Program.Exit exit) {
        if (HostFailures.isFullDisk(exit.error())) {
            Git.checked(exit, "index-pack");
        }
        if (!exit.ok()) {
            throw damaged(exit.error());
        }
    }

    public static OutpostException damaged(String reason) {
        return new OutpostException(
                ErrorCode.TRANSFER_FAILED, "What came back from the sandbox is damaged: " + reason, "Try again.");
    }
}
