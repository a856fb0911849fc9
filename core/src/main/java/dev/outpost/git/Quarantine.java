package dev.outpost.git;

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

/** Holds objects from a sandbox apart from the user's until they have passed every check. */
public final class Quarantine implements AutoCloseable {
    private final Repository repository;
    private final Path directory;
    private final Git git;

    /** The name makes a later attempt of the same run clear what a crash left behind. */
    public Quarantine(Repository repository, String name) {
        this.repository = repository;
        // Git's own clean-up knows this prefix.
        directory = repository.commonDirectory().resolve("objects/tmp_objdir-outpost-" + name);
        FileTrees.delete(directory);
        FileTrees.write(directory.resolve("info/alternates"), "..\n");
        git = repository.git().with("GIT_OBJECT_DIRECTORY", directory.toString());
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

    /** Moves everything into the user's repository. */
    public void accept() {
        Path packs = repository.commonDirectory().resolve("objects/pack");
        FileTrees.list(directory.resolve("lfs"))
                .forEach(file -> move(file, repository.lfsObject(String.valueOf(file.getFileName()))));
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
