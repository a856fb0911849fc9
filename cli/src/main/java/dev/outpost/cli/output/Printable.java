package dev.outpost.cli.output;

import java.util.regex.Pattern;

/** Makes text from a sandbox, a repository or a user safe to show on a terminal. */
public final class Printable {
    private static final int LONGEST_LINE = 300;

    /** Control characters but the line feed and the tab, and the marks that reorder text. */
    private static final Pattern CHARACTER =
            Pattern.compile("[\\x00-\\x08\\x0b-\\x1f\\x7f-\\x9f\\u202a-\\u202e\\u2066-\\u2069]");

    /** Whole escape sequences, then any other such character. */
    private static final Pattern CONTROL = Pattern.compile("(?:\\e\\[|\\x9b)[0-?]*+[ -/]*+[@-~]?"
            + "|\\e[\\]PX^_][^\\a\\e\\n]*+(?:\\a|\\e\\\\)?"
            + "|\\e[ -/]*+[0-~]?"
            + "|" + CHARACTER.pattern());

    private static final Pattern BREAKS = Pattern.compile("[\\n\\t]++");

    private Printable() {}

    /** The text with no control character but line feeds and tabs. */
    public static String text(String text) {
        return CONTROL.matcher(text).replaceAll("");
    }

    /** The start of the text as one line. The cost does not grow with the text. */
    public static String line(String text) {
        if (text.length() <= LONGEST_LINE) {
            return BREAKS.matcher(text(text)).replaceAll(" ").stripTrailing();
        }
        int end = Character.isLowSurrogate(text.charAt(LONGEST_LINE)) ? LONGEST_LINE - 1 : LONGEST_LINE;
        return line(text.substring(0, end)) + "...";
    }

    /** The text with each control character written as a JSON escape. That hides nothing, and keeps a document's value. */
    public static String escaped(String text) {
        return CHARACTER
                .matcher(text)
                .replaceAll(
                        match -> String.format("\\\\u%04x", (int) match.group().charAt(0)));
    }
}
