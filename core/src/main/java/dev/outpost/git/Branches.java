package dev.outpost.git;

import java.util.List;
import java.util.Optional;

/**
 * A checkout's branches at one moment, read with one call.
 *
 * @param checkedOut absent, like its tip, when {@code HEAD} is detached or has no commit yet
 */
public record Branches(List<String> names, Optional<String> checkedOut, Optional<String> tip) {
    public static Branches of(Repository repository) {
        List<String[]> rows = repository
                .git()
                .text("for-each-ref", "--format=%(HEAD):%(objectname):%(refname:lstrip=2)", "refs/heads")
                .lines()
                .map(line -> line.split(":", 3))
                .toList();
        Optional<String[]> current =
                rows.stream().filter(row -> row[0].equals("*")).findFirst();
        return new Branches(
                rows.stream().map(row -> row[2]).toList(), current.map(row -> row[2]), current.map(row -> row[1]));
    }
}
