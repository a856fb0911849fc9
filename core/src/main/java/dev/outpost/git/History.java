package dev.outpost.git;

import dev.outpost.io.Program;
import dev.outpost.result.Commit;
import dev.outpost.result.DiffSummary;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Describes what a run committed. */
public final class History {
    private History() {}

    /** One commit. */
    public record Entry(String oid, String subject) implements Commit {}

    /** The size of a change. */
    public record Size(int files, long insertions, long deletions) implements DiffSummary {
        public static final Size NONE = new Size(0, 0, 0);
    }

    /** The commits that lead from the base to the tip, oldest first. */
    public static List<Entry> commits(Repository repository, String base, String tip) {
        if (base.equals(tip)) {
            return List.of();
        }
        String log = repository
                .git()
                .text(
                        "rev-list",
                        "--reverse",
                        "--topo-order",
                        "--no-commit-header",
                        "--encoding=UTF-8",
                        "--format=%H %<(500,trunc)%s",
                        tip,
                        "^" + base,
                        "--");
        return Stream.of(log.split("\n"))
                .filter(line -> !line.isEmpty())
                .map(line -> line.split(" ", 2))
                .map(parts -> new Entry(parts[0], parts[1].strip()))
                .toList();
    }

    public static Size size(Repository repository, String base, String tip) {
        if (base.equals(tip)) {
            return Size.NONE;
        }
        Program.Exit lines = repository
                .git()
                .config("core.bigFileThreshold", "16m")
                .program("diff-tree", "-r", "--no-renames", "--shortstat", base, tip)
                .run();
        if (!lines.ok() && repository.isPartial()) {
            // The old content of a file is on a remote that is out of reach.
            return new Size(repository.changedPaths(base, tip).size(), 0, 0);
        }
        String summary = Git.checked(lines, "diff-tree").text();
        return new Size((int) count(summary, "file"), count(summary, "insertion"), count(summary, "deletion"));
    }

    private static long count(String summary, String noun) {
        Matcher number = Pattern.compile("(\\d+) " + noun).matcher(summary);
        return number.find() ? Long.parseLong(number.group(1)) : 0;
    }

    /**
     * The lines that a reviewer has to read: a file that only moved has none, and a binary file counts as one. No attribute
     * of the checkout's applies, since an agent could call every file binary there.
     */
    public static long lines(Repository repository, String from, String to) {
        Git git = Git.in(repository.environment(), repository.gitDirectory())
                .with("GIT_DIR", repository.gitDirectory().toString())
                .with("GIT_WORK_TREE", repository.gitDirectory().toString())
                .with(
                        "GIT_INDEX_FILE",
                        repository.gitDirectory().resolve("outpost-no-index").toString());
        return from.equals(to)
                ? 0
                : git.text("diff-tree", "-r", "-M", "--numstat", from, to)
                        .lines()
                        .map(line -> line.split("\t", 3))
                        .mapToLong(counts ->
                                counts[0].equals("-") ? 1 : Long.parseLong(counts[0]) + Long.parseLong(counts[1]))
                        .sum();
    }

    /** The {@link Git#records paths} that any of the commits from the base to the tip changes, also if a later one undoes that. */
    public static List<String> touchedPaths(Repository repository, String base, String tip) {
        byte[] commits = repository
                .git()
                .feed(new byte[0], "rev-list", tip, "^" + base, "--")
                .bytes();
        return Git.split(repository
                        .git()
                        .feed(
                                commits,
                                "diff-tree",
                                "--stdin",
                                "-r",
                                "-z",
                                "-c",
                                "--root",
                                "--no-commit-id",
                                "--no-renames",
                                "--name-only")
                        .bytes())
                .stream()
                .distinct()
                .toList();
    }
}
