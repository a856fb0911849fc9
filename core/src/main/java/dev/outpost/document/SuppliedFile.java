package dev.outpost.document;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One item of the option {@code file}: a host file, and its path in the sandbox. */
public record SuppliedFile(String host, String guest) {
    private static final Pattern PAIR = Pattern.compile("(?s)(.+):(~?/.*[^/])");

    static SuppliedFile parse(String text, Source source) {
        Matcher pair = PAIR.matcher(text);
        if (!pair.matches()) {
            throw Limits.invalid(
                    "'" + text + "' is not HOST:GUEST with the path of a file in the sandbox.",
                    "Start that path with / or ~/ and end it with the file's name, like ~/.m2/settings.xml");
        }
        return new SuppliedFile(source.path(pair.group(1)), pair.group(2));
    }

    @Override
    public String toString() {
        return host + ":" + guest;
    }
}
