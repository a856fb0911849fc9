package dev.outpost.report;

import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes an agent's or a user's text inert on GitHub, GitLab and Gitea. */
final class InertText {
    private static final String WORD_JOINER = "\u2060";
    private static final int WIDTH = 100;
    private static final int MOST_LINES = 200;

    /**
     * Where a mention, a reference to an issue or a comment would begin. A code block is not enough: GitLab looks for "closes #1"
     * there too, and a squash merge copies the text into a commit message.
     */
    private static final Pattern LIVE = Pattern.compile(
            "(?<=@)(?=\\w)|(?<=[#!]|[A-Za-z]-|/issues/|/work_items/|/pull/|/pulls/|/merge_requests/)(?=\\d)|(?<=<)(?=!--)");

    private static final Pattern UNSEEN = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]|[\\u202a-\\u202e\\u2066-\\u2069]");
    private static final Pattern LONG_LINE = Pattern.compile("\\G(?=.{" + (WIDTH + 1) + "})(.{20," + WIDTH + "}) ");

    private InertText() {}

    /** As one line, for a title. */
    static String line(String text, int longest) {
        return defused(start(text, longest).replaceAll("\\s+", " "));
    }

    /** As an indented code block, which nothing in the text can end, and where no line can be one of GitLab's commands. */
    static String block(String text, int longest) {
        return defused(start(text, longest).replaceAll("\\R", "\n"))
                .lines()
                .flatMap(line ->
                        Stream.of(LONG_LINE.matcher(line).replaceAll("$1\n").split("\n", -1)))
                .map(line -> line.isBlank() ? "" : "    " + line)
                .limit(MOST_LINES)
                .collect(Collectors.joining("\n"));
    }

    private static String defused(String text) {
        return LIVE.matcher(UNSEEN.matcher(text).replaceAll("")).replaceAll(WORD_JOINER);
    }

    private static String start(String text, int longest) {
        String whole = text.strip();
        return whole.length() <= longest
                ? whole
                : whole.substring(0, Character.isLowSurrogate(whole.charAt(longest)) ? longest - 1 : longest)
                        + " [...]";
    }
}
