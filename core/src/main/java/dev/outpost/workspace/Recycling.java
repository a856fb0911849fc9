package dev.outpost.workspace;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.outpost.git.Git;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Sha256;
import dev.outpost.io.Threads;
import dev.outpost.provider.Host;
import dev.outpost.provider.Locator;
import dev.outpost.provider.Placement;
import dev.outpost.result.OutpostException;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Passes the untouched files of one mounted workspace on to the next, so that Git writes only the difference. Git learns of
 * them from an index that was saved, outside the mount, before anything untrusted ran.
 */
public final class Recycling {
    /** Fewer files are written and deleted as fast as they are checked. */
    private static final int FEWEST_FILES = 1000;

    /** Where change times and inode numbers can be relied on. On a tmpfs, a write through {@code mmap} leaves no time. */
    private static final Set<String> DISKS = Set.of("ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs");

    /** With the commit's own attributes, these decide which bytes a checkout writes. */
    private static final List<String> SETTINGS =
            List.of("config", "info/attributes", "info/personal-attributes", "info/sparse-checkout");

    private final Host host;
    private final Plan plan;
    private final Copies copies;
    private final Workspace workspace;
    private final SpareTrees spares;
    private final Path outgoing;
    private @Nullable String kind;
    private @Nullable Checkout checkout;

    /** When the files were as Git wrote them: by the disk, the wall clock, and the clock that is never set. */
    private record Checkout(FileTime time, Instant wall, long nanos, CompletableFuture<Set<String>> tracked) {
        /** Later changes could then seem to be earlier ones. */
        boolean clockWasSetBack() {
            Duration passed = Duration.ofNanos(System.nanoTime() - nanos);
            return Instant.now().isBefore(wall.plus(passed).minusMillis(1));
        }
    }

    public Recycling(Host host, Plan plan, Copies copies) {
        this.host = host;
        this.plan = plan;
        this.copies = copies;
        workspace = new Workspace(host, plan);
        spares = new SpareTrees(host);
        outgoing = workspace.directory().resolve("spare");
    }

    /** Moves a spare's files into the workspace, which has been created and not yet filled. */
    public void adopt(Locator sandbox) {
        if (plan.placement() != Placement.MOUNTED || plan.inPlace() || spares.limit() == 0) {
            return;
        }
        kind = kind(sandbox);
        Path spare = workspace.directory().resolve("adopted");
        try {
            if (spares.take(kind, spare)) {
                merge(spare.resolve("tree"), workspace.tree());
                for (Part part : plan.parts()) {
                    Files.move(savedIndex(spare, part), index(part), ATOMIC_MOVE);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Notes that the workspace is filled, and that nothing untrusted has run yet. */
    public void filled() {
        try {
            if (kind == null
                    || files() < FEWEST_FILES
                    || !DISKS.contains(Files.getFileStore(workspace.directory()).type())) {
                return;
            }
            Files.createDirectory(outgoing);
            for (Part part : plan.parts()) {
                // Git trusts an entry only if its file is older than the index.
                Files.setLastModifiedTime(
                        Files.copy(index(part), savedIndex(outgoing, part)), Files.getLastModifiedTime(index(part)));
            }
            checkout = new Checkout(
                    (FileTime) Files.getAttribute(outgoing, "unix:ctime"),
                    Instant.now(),
                    System.nanoTime(),
                    Threads.call("tracked", this::tracked));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public boolean wantsTree() {
        return checkout != null;
    }

    /** Makes a spare of the workspace, once its sandbox is gone and its work is safe. The caller deletes the rest. */
    public void handOn() {
        Checkout filled = checkout;
        checkout = null;
        if (filled == null || kind == null || filled.clockWasSetBack()) {
            return;
        }
        try {
            Set<String> tracked = Threads.join(filled.tracked());
            // The next run's Git would take its copy for a file of this commit, and remove it.
            if (copies.paths().stream().noneMatch(tracked::contains)) {
                new Scrub(tracked, filled.time(), Files.createDirectory(outgoing.resolveSibling("trash")))
                        .clean(workspace.tree());
                Files.move(workspace.tree(), outgoing.resolve("tree"), ATOMIC_MOVE);
                spares.put(kind, outgoing);
            }
        } catch (IOException | UncheckedIOException | OutpostException e) {
            // The tree is deleted like any other, and the next run writes its own.
        }
    }

    /** What two runs must share for one's files to be those that the other would write. */
    private String kind(Locator sandbox) {
        List<String> facts = new ArrayList<>(copies.paths());
        facts.add(new TreeMap<>(sandbox.details()).toString());
        for (Part part : plan.parts()) {
            facts.addAll(List.of(part.path(), part.location().commonDirectory()));
            SETTINGS.forEach(
                    name -> facts.add(FileTrees.readIfPresent(index(part).resolveSibling(name))));
        }
        return Sha256.of(String.join("\0", facts)).substring(0, 32);
    }

    private long files() throws IOException {
        long files = 0;
        for (Part part : plan.parts()) {
            try (DataInputStream header =
                    new DataInputStream(new FileInputStream(index(part).toFile()))) {
                header.skipNBytes(8);
                files += header.readInt();
            }
        }
        return files;
    }

    private Set<String> tracked() {
        Set<String> paths = new HashSet<>();
        for (Part part : plan.parts()) {
            String prefix = part.prefix();
            part.open(host.environment())
                    .git()
                    .records("ls-tree", "-r", "-t", "-z", "--name-only", part.start())
                    .forEach(path -> paths.add(prefix + Git.readable(path)));
        }
        return paths;
    }

    /** What the workspace already has stays, and no link is followed. */
    private static void merge(Path from, Path to) throws IOException {
        if (Files.notExists(to, NOFOLLOW_LINKS)) {
            Files.move(from, to, ATOMIC_MOVE);
        } else if (Files.isDirectory(from, NOFOLLOW_LINKS) && Files.isDirectory(to, NOFOLLOW_LINKS)) {
            for (Path entry : FileTrees.list(from)) {
                merge(entry, to.resolve(entry.getFileName()));
            }
        }
    }

    private Path index(Part part) {
        return workspace.tree().resolve(part.path()).resolve(".git/index");
    }

    private Path savedIndex(Path spare, Part part) {
        return spare.resolve("index-" + plan.numberOf(part));
    }
}
