package dev.outpost.dist;

import dev.outpost.io.FileTrees;
import dev.outpost.support.Lab;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Compares a file of promises with what the code offers. Each line is one fact, written {@code subject: fact}, so that
 * what is compatible only adds lines.
 */
final class Listing {
    private Listing() {}

    /**
     * Fails unless the file under {@code compatibility/} has exactly these facts. Its {@code update} script sets the
     * property that rewrites the file instead.
     */
    static void check(String name, Set<String> facts, Predicate<String> demand) {
        Path file = Lab.root().resolve("compatibility").resolve(name);
        String update = System.getProperty("outpost.listings", "");
        Set<String> listed = new TreeSet<>(FileTrees.readIfPresent(file).lines().toList());
        List<String> breaks = breaks(listed, facts, demand);
        if (!breaks.isEmpty() && !update.equals("breaks")) {
            throw new AssertionError(
                    "BREAK of compatibility/" + name + ". What works with the last release would fail:\n"
                            + String.join("\n", breaks)
                            + "\nKeep the old form beside the new one, and give a new method a default.");
        }
        if (!update.isEmpty()) {
            FileTrees.write(file, String.join("\n", new TreeSet<>(facts)) + "\n");
        } else if (!listed.equals(facts)) {
            throw new AssertionError("This is new, and can never be removed once it is released:\n"
                    + String.join("\n", without(facts, listed))
                    + "\nIf that is meant, add it to the listing: compatibility/update");
        }
    }

    /** @param demand whether a fact asks something of the users of its subject, as an abstract method does */
    static List<String> breaks(Set<String> listed, Set<String> facts, Predicate<String> demand) {
        Set<String> subjects = listed.stream().map(Listing::subject).collect(Collectors.toSet());
        return Stream.concat(
                        without(listed, facts).stream().map(fact -> "removed or changed: " + fact),
                        without(facts, listed).stream()
                                .filter(fact -> subjects.contains(subject(fact)) && demand.test(fact))
                                .map(fact -> "newly demanded of users: " + fact))
                .toList();
    }

    static String subject(String fact) {
        return fact.split(": ", 2)[0];
    }

    private static SortedSet<String> without(Set<String> all, Set<String> others) {
        SortedSet<String> rest = new TreeSet<>(all);
        rest.removeAll(others);
        return rest;
    }
}
