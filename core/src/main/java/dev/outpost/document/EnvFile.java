package dev.outpost.document;

import dev.outpost.io.TextFiles;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code .env} files. References are written as in Docker Compose, but reach only earlier lines of the same file,
 * so that a file cannot pull in the host's variables. An error gives the line's number and never its text, which may be a
 * secret.
 */
final class EnvFile {
    private static final int LIMIT = 1 << 20;
    private static final int DEEPEST_NESTING = 20;
    private static final String NAME = "([A-Za-z_][A-Za-z0-9_]*+)";
    private static final Pattern SKIPPED = Pattern.compile("(?:\\h|\\n|#[^\\n]*+)*+");
    private static final Pattern ASSIGNMENT = Pattern.compile("(?:export\\h++)?" + NAME + "\\h*+=");
    private static final Pattern LINE_END = Pattern.compile("\\h*+(?:#[^\\n]*+)?(?:\\n|\\z)");
    private static final Pattern NAME_ALONE = Pattern.compile("(?:export\\h++)?" + NAME + LINE_END.pattern());
    private static final Pattern SPACES = Pattern.compile("\\h*+");
    private static final Pattern UNQUOTED_END = Pattern.compile("(?<!\\h)(?:\\h++#|\\h*+(?:\\n|\\z))");
    private static final Pattern PLAIN_REFERENCE = Pattern.compile("\\$" + NAME);
    private static final Pattern BRACED_REFERENCE = Pattern.compile("\\$\\{" + NAME + "(?:(:?)([-+?])|(?=\\}))");
    private static final String LITERAL_DOLLAR = "For a literal $, write $$ or put the value in single quotes.";

    private final Path file;
    private final String text;
    private final Map<String, String> variables = new LinkedHashMap<>();
    private int at;

    /** How many characters references have added so far. Lines that each double a value would fill the memory. */
    private int expanded;

    private EnvFile(Path file, String text) {
        this.file = file;
        this.text = text;
    }

    static Map<String, String> read(Path file) {
        return new EnvFile(file, TextFiles.read(file, "env file", LIMIT).replaceAll("\r\n?", "\n")).variables();
    }

    private Map<String, String> variables() {
        while (take(SKIPPED) != null && at < text.length()) {
            int start = at;
            if (take(NAME_ALONE) != null) {
                throw mistake(
                        start,
                        "has a name but no value",
                        "Write NAME=VALUE. To pass on a variable of your own, remove the line and use: ‹--env NAME›");
            }
            Matcher name = take(ASSIGNMENT);
            if (name == null) {
                throw mistake(
                        start, "is not NAME=VALUE", "Write it that way, with a value of several lines in quotes.");
            }
            variables.put(name.group(1), value(start));
        }
        return variables;
    }

    private String value(int start) {
        int afterEquals = at;
        take(SPACES);
        char first = at < text.length() ? text.charAt(at) : '\n';
        if ("\u201c\u2018".indexOf(first) >= 0) {
            throw mistake(start, "has a typographic quote", "Use straight quotes.");
        }
        if (first != '"' && first != '\'') {
            Matcher end = UNQUOTED_END.matcher(text);
            return expand(end.find(afterEquals) ? end.start() : text.length(), false, 0);
        }
        int end = ++at;
        while (end < text.length() && text.charAt(end) != first) {
            end += first == '"' && text.charAt(end) == '\\' ? 2 : 1;
        }
        if (end >= text.length()) {
            throw mistake(start, "opens a quote that is never closed", "Close it.");
        }
        String value = first == '"' ? expand(end, true, 0) : text.substring(at, end);
        at = end + 1;
        if (take(LINE_END) == null) {
            throw mistake(start, "has text after its closing quote", "Put the whole value in one pair of quotes.");
        }
        return value;
    }

    /** Reads up to the end of the value or, inside a reference, up to the brace that closes it. */
    private String expand(int end, boolean quoted, int depth) {
        StringBuilder value = new StringBuilder();
        while (at < end && (depth == 0 || text.charAt(at) != '}')) {
            int start = at;
            int escape = quoted && text.charAt(at) == '\\' ? "nrt\"\\$".indexOf(text.charAt(at + 1)) : -1;
            if (escape >= 0) {
                value.append("\n\r\t\"\\$".charAt(escape));
                at += 2;
            } else if (text.startsWith("$$", at)) {
                value.append('$');
                at += 2;
            } else if (text.startsWith("${", at)) {
                value.append(bracedReference(end, quoted, depth));
            } else {
                Matcher reference = text.charAt(at) == '$' ? take(PLAIN_REFERENCE) : null;
                if (reference == null) {
                    value.append(text.charAt(at++));
                } else {
                    value.append(earlierValue(reference.group(1), start));
                }
            }
        }
        return value.toString();
    }

    private String bracedReference(int end, boolean quoted, int depth) {
        int start = at;
        Matcher reference = take(BRACED_REFERENCE);
        if (reference == null || depth == DEEPEST_NESTING) {
            throw mistake(start, "has a reference that cannot be read", "Write it as ${NAME}. " + LITERAL_DOLLAR);
        }
        String value = earlierValue(reference.group(1), start);
        String operand = expand(end, quoted, depth + 1);
        if (at++ >= end) {
            throw mistake(start, "opens a ${ that is never closed", "Close it. " + LITERAL_DOLLAR);
        }
        // With a colon, an operator takes an empty value for a missing one.
        boolean missing = value.isEmpty() && ":".equals(reference.group(2));
        String operator = reference.group(3);
        if (missing && "?".equals(operator)) {
            throw mistake(start, "requires a variable that is empty", "Give that variable a value.");
        }
        if ("+".equals(operator)) {
            return missing ? "" : operand;
        }
        return missing ? operand : value;
    }

    private String earlierValue(String name, int position) {
        String value = variables.get(name);
        if (value == null) {
            throw mistake(
                    position,
                    "refers to a variable that no earlier line of the file sets",
                    "Set it further up; your own environment is not read. " + LITERAL_DOLLAR);
        }
        expanded += value.length();
        if (expanded > LIMIT) {
            throw mistake(position, "makes the file's references expand to more than 1 MB", "Make the values smaller.");
        }
        return value;
    }

    private @Nullable Matcher take(Pattern pattern) {
        Matcher matcher = pattern.matcher(text).region(at, text.length());
        if (!matcher.lookingAt()) {
            return null;
        }
        at = matcher.end();
        return matcher;
    }

    private OutpostException mistake(int position, String problem, String remedy) {
        long line = 1 + text.chars().limit(position).filter(c -> c == '\n').count();
        return new OutpostException(
                ErrorCode.INVALID_INPUT, "The entry on line " + line + " of " + file + " " + problem + ".", remedy);
    }
}
