package dev.outpost.io;

import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and writes amounts of data as people do. */
public final class Sizes {
    private static final Pattern SIZE = Pattern.compile("(?i)([1-9][0-9]{0,6}) ?([mg])b?");

    private Sizes() {}

    /** In bytes. Empty unless the text is like {@code 500m} or {@code 20g}. */
    public static OptionalLong parse(String text) {
        Matcher size = SIZE.matcher(text.strip());
        return size.matches()
                ? OptionalLong.of(
                        Long.parseLong(size.group(1)) << (size.group(2).equalsIgnoreCase("g") ? 30 : 20))
                : OptionalLong.empty();
    }

    /** In whole megabytes, or gigabytes where that is exact. */
    public static String format(long bytes) {
        return bytes > 0 && bytes % (1 << 30) == 0 ? (bytes >> 30) + " GB" : (bytes >> 20) + " MB";
    }
}
