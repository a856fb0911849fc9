package dev.outpost.agent.adapter;

import java.util.regex.Pattern;

/** Keeps a coding CLI from taking a message for a command. */
public final class PlainText {
    /**
     * The CLIs run a command for {@code /}, a shell for {@code !} and a skill or command for {@code $}. Some strip blanks first,
     * and JavaScript counts a byte order mark as one.
     */
    private static final Pattern COMMAND_SIGN = Pattern.compile("(?U)[\\s\\uFEFF]*+[/!$@&]");

    private PlainText() {}

    /** They look only at the start, so a line of words in front is enough. Other messages stay as they are. */
    public static String of(String message) {
        return COMMAND_SIGN.matcher(message).lookingAt() ? "The user writes:\n\n" + message : message;
    }
}
