package dev.outpost.git;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Removes the lock files that Git leaves when it is killed. A lock that a live Git may hold stays. */
public final class StaleLocks {
    private static final List<String> OF_A_CHECKOUT =
            List.of("index.lock", "HEAD.lock", "ORIG_HEAD.lock", "AUTO_MERGE.lock", "reftable/tables.list.lock");

    /** The commands that editors and pagers keep running, and that lock nothing. */
    private static final Set<String> READERS = Set.of(
            "fsmonitor--daemon",
            "credential-cache--daemon",
            "cat-file",
            "check-ignore",
            "log",
            "show",
            "diff",
            "blame",
            "grep");

    /** The start of a process is known only roughly, and so are file times on some disks. */
    private static final Duration SLACK = Duration.ofSeconds(2);

    private StaleLocks() {}

    /**
     * Looks at the locks of the repository's checkouts and of these refs.
     *
     * @param since when the process that died began to work here; an older lock is not its own
     */
    public static void remove(Repository repository, List<String> refs, Instant since) {
        Path common = repository.commonDirectory();
        Stream<Path> ofCheckouts = Stream.concat(
                        Stream.of(common), FileTrees.list(common.resolve("worktrees")).stream())
                .filter(Files::isDirectory)
                .flatMap(StaleLocks::ofCheckout);
        Stream<Path> ofRefs = Stream.concat(
                        Stream.of("packed-refs.new", "packed-refs.lock"),
                        refs.stream().map(ref -> ref + ".lock"))
                .map(common::resolve);
        Map<Path, Instant> locks = new LinkedHashMap<>();
        Stream.concat(ofCheckouts, ofRefs)
                .forEach(file -> written(file)
                        .filter(time -> time.isAfter(since.minus(SLACK)))
                        .ifPresent(time -> locks.put(file, time)));
        // A program with a Git library of its own has no process that shows, and holds a lock only for a moment.
        for (int round = 0; round < 10 && !locks.isEmpty(); round++) {
            Threads.sleep(Duration.ofSeconds(1));
            locks.entrySet().removeIf(lock -> !written(lock.getKey()).equals(Optional.of(lock.getValue())));
            for (Map.Entry<Path, Instant> lock : Map.copyOf(locks).entrySet()) {
                if (ProcessHandle.allProcesses().noneMatch(process -> mayHold(process, repository, lock.getValue()))) {
                    FileTrees.delete(lock.getKey());
                    locks.remove(lock.getKey());
                }
            }
        }
    }

    /** A commit of some paths has an index of its own, named for its process. */
    private static Stream<Path> ofCheckout(Path gitDirectory) {
        return Stream.concat(
                OF_A_CHECKOUT.stream().map(gitDirectory::resolve),
                FileTrees.list(gitDirectory).stream()
                        .filter(file -> file.toString().matches(".*/next-index-\\d+\\.lock")));
    }

    private static Optional<Instant> written(Path file) {
        return Optional.of(file.toFile().lastModified())
                .filter(time -> time > 0)
                .map(Instant::ofEpochMilli);
    }

    private static boolean mayHold(ProcessHandle process, Repository repository, Instant locked) {
        ProcessHandle.Info info = process.info();
        return info.command()
                        .filter(command -> command.matches(".*/git(-[a-z-]+)?"))
                        .isPresent()
                && info.startInstant()
                        .filter(start -> start.isAfter(locked.plus(SLACK)))
                        .isEmpty()
                && info.arguments().stream().flatMap(Stream::of).limit(1).noneMatch(READERS::contains)
                && mayWorkIn(process, repository);
    }

    /** Only Linux tells where a process is. A linked worktree can be anywhere, and names its repository in its {@code .git}. */
    private static boolean mayWorkIn(ProcessHandle process, Repository repository) {
        try {
            Path place = Files.readSymbolicLink(Path.of("/proc/" + process.pid() + "/cwd"));
            Path common = repository.commonDirectory();
            return place.startsWith(repository.root())
                    || place.startsWith(common)
                    || place.resolve(".git").equals(common)
                    || FileTrees.readIfPresent(place.resolve(".git")).contains(common.toString());
        } catch (IOException | UncheckedIOException unknown) {
            return true;
        }
    }
}
