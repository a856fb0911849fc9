package dev.outpost.io;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** A glob for files in a repository, read as {@code .gitignore} reads it, but in any case and with {@code {a,b}}. */
public final class PathPattern {
    private static final int LONGEST = 1000;

    private final PathMatcher matcher;

    private PathPattern(PathMatcher matcher) {
        this.matcher = matcher;
    }

    public static PathPattern parse(String text) {
        String glob = text.strip().toLowerCase(Locale.ROOT).replaceFirst("/+$", "");
        boolean fromTheRoot = glob.contains("/");
        glob = glob.replaceFirst("^\\.?/+", "").replaceFirst("/\\*\\*$", "");
        if (glob.isEmpty()
                || glob.startsWith("!")
                || glob.length() > LONGEST
                || glob.matches("(.*/)?\\.{1,2}(/.*)?|.*//.*|.*\\\\\\w.*")) {
            throw invalid(text);
        }
        try {
            // Java's own two stars and a slash stand for at least one folder.
            return new PathPattern(FileSystems.getDefault()
                    .getPathMatcher("glob:" + ((fromTheRoot ? "" : "**/") + glob).replace("**/", "{**/,}")));
        } catch (PatternSyntaxException e) {
            throw invalid(text);
        }
    }

    /** Whether it names this path from the repository's root, or a folder above it. */
    public boolean covers(String path) {
        // Java's stars match no line break.
        Path file = Path.of(path.toLowerCase(Locale.ROOT).replaceAll("\\v", " "));
        return Stream.iterate(file, Objects::nonNull, Path::getParent).anyMatch(matcher::matches);
    }

    private static OutpostException invalid(String text) {
        return new OutpostException(
                ErrorCode.INVALID_INPUT,
                "'" + text + "' is not a pattern for files in the repository.",
                "Write it like src/test, *.lock or .github/**, with forward slashes. No pattern can take another back with '!'.");
    }
}
