package dev.outpost.document;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.net.URI;
import java.time.Duration;

/** The checks that times, counts and shell commands pass, wherever they are given. */
public final class Limits {
    static final int LARGEST_COUNT = 1000;

    private static final Duration LONGEST = Duration.ofDays(30);

    private Limits() {}

    public static Duration checked(Duration limit) {
        if (limit.isNegative() || limit.isZero() || limit.compareTo(LONGEST) > 0) {
            throw invalid("A time limit must be more than zero and at most 30 days.", "Give one like 30m.");
        }
        return limit;
    }

    public static int counted(int count, int least) {
        return counted(count, least, LARGEST_COUNT);
    }

    static int counted(int count, int least, int most) {
        if (count < least || count > most) {
            throw invalid("The number " + count + " is out of range.", "Give one from " + least + " to " + most + ".");
        }
        return count;
    }

    public static double amount(double dollars) {
        if (!(dollars > 0 && dollars <= 1e9)) {
            throw invalid("An amount of money must be more than zero.", "Give one in US dollars, like 2.50");
        }
        return dollars;
    }

    /** The name of a run or a group. */
    public static String name(String name) {
        if (name.isBlank() || name.length() > 200) {
            throw invalid("The name is empty or longer than 200 characters.", "Give a short one.");
        }
        return name;
    }

    public static String script(String script) {
        if (script.isBlank() || script.indexOf(0) >= 0) {
            throw invalid("The command is empty, or is not text.", "Give a shell command.");
        }
        return script;
    }

    static OutpostException invalid(String message, String remedy) {
        return new OutpostException(ErrorCode.INVALID_INPUT, message, remedy);
    }

    public static URI address(String baseUrl) {
        try {
            return URI.create(baseUrl);
        } catch (IllegalArgumentException e) {
            throw invalid("The base URL is not an address.", "Write it like https://models.example.com");
        }
    }

    /** A remote or a branch. Git says later whether it exists. */
    public static String gitName(String text) {
        if (!text.matches("[^-\\s\\p{Cntrl}:~^?*\\[\\\\‹›][^\\s\\p{Cntrl}:~^?*\\[\\\\‹›]{0,250}")) {
            throw invalid(
                    "This is not the name of a remote or a branch.",
                    "Give a name like origin or main, and no address.");
        }
        return text;
    }
}
