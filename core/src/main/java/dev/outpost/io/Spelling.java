package dev.outpost.io;

import java.util.Comparator;
import java.util.List;

/** Finds the name that a mistyped word was meant to be. */
public final class Spelling {
    private Spelling() {}

    /** A question and a space, or nothing if no name is close. */
    public static String suggestion(String typed, List<String> names) {
        int allowed = typed.replaceFirst("^-+", "").length() / 3;
        return names.stream()
                .filter(name -> edits(typed, name) <= Math.min(allowed, 2))
                .min(Comparator.comparingInt(name -> edits(typed, name)))
                .map(name -> "Did you mean " + name + "? ")
                .orElse("");
    }

    /** How many letters must be added, dropped, changed or swapped with their neighbour. */
    private static int edits(String from, String to) {
        int[][] cost = new int[from.length() + 1][to.length() + 1];
        for (int i = 0; i <= from.length(); i++) {
            for (int j = 0; j <= to.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int change = cost[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(change, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1
                        && j > 1
                        && from.charAt(i - 1) == to.charAt(j - 2)
                        && from.charAt(i - 2) == to.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[from.length()][to.length()];
    }
}
