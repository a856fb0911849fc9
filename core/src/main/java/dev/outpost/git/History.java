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
}
