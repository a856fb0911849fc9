package dev.outpost.document;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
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

    public static String script(String script) {
        if (script.isBlank() || script.indexOf(0) >= 0) {
            throw invalid("The command is empty, or is not text.", "Give a shell command.");
        }
        return script;
    }

    static OutpostException invalid(String message, String remedy) {
        return new OutpostException(ErrorCode.INVALID_INPUT, message, remedy);
    }
}
