package dev.outpost.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.regex.Pattern;

/** What a process can have in its environment. */
public final class Variables {
    private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

    private Variables() {}

    /** Fails unless a process can be given this variable. The message never holds the value. */
    public static void check(String name, String value) {
        if (!NAME.matcher(name).matches()) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "'" + name + "' is not a variable name.",
                    "Use letters, digits and underscores, and do not start with a digit.");
        }
        if (value.indexOf(0) >= 0 || value.getBytes(UTF_8).length > 120_000) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "The value of " + name + " holds a NUL character or is longer than 120 kB.",
                    "Supply it as a file instead: ‹--file HOST:GUEST›");
        }
    }
}
