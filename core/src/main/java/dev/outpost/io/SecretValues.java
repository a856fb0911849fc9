package dev.outpost.io;

import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells secrets from ordinary settings, by the name and the look of a value. */
public final class SecretValues {
    private static final Pattern SECRET_NAME =
            Pattern.compile("(?i)(KEY|TOKEN|SECRETS?|PASS(WORD|WD|PHRASE)?|CREDENTIALS?|AUTH)(?![a-z])");
    private static final Pattern SECRET_WORD = Pattern.compile("(?i)secret|token|passw");
    private static final Pattern PATH = Pattern.compile("(?![A-Za-z0-9+/=]{32,}$)(~|\\.{0,2})/.*");
    private static final Pattern URL = Pattern.compile("(?i)[a-z][a-z0-9+.:-]*://(?:[^/:@]*:([^/]+)@)?.*");
    private static final Pattern WORD_OR_NUMBER = Pattern.compile("[A-Za-z][a-z_-]{0,10}|[A-Z_]{1,11}|[0-9]{1,11}");
    private static final Pattern RUN = Pattern.compile("[A-Za-z0-9]+");
    private static final Pattern DIGIT_BESIDE_LETTER = Pattern.compile("(?<=[0-9])[A-Za-z]|(?<=[A-Za-z])[0-9]");

    /** A value in an env, properties, YAML, JSON or XML file. */
    private static final Pattern ASSIGNMENT = Pattern.compile(
            "(?<![\\w.-])([A-Za-z_][\\w.-]*+)\"?\\h*+[=:>]\\h*+(?!//)(?:\"([^\"]*+)\"|'([^']*+)'|([^\\s<]++))");

    private SecretValues() {}

    public static boolean isSecretName(String name) {
        return SECRET_NAME.matcher(name).find();
    }

    /** False only for a value that is plainly a setting: a short one, a word, a number or a path, under an ordinary name. */
    public static boolean mayBeSecret(String name, String value) {
        boolean plain = value.length() < 8
                || WORD_OR_NUMBER.matcher(value).matches()
                || (PATH.matcher(value).matches() && !looksRandom(value, 6));
        return !value.isEmpty()
                && (!plain || isSecretName(name) || !telltales(name, value).isEmpty());
    }

    /**
     * The texts whose presence in a file gives the secret away; none for an ordinary setting. A value that could also be an
     * ordinary word, such as the password {@code postgres}, counts only beside its name.
     */
    public static List<String> telltales(String name, String value) {
        boolean named = isSecretName(name);
        if (value.strip().lines().count() > 1) {
            return value.lines()
                    .map(String::strip)
                    .filter(line -> !line.startsWith("-----") && line.length() >= 8)
                    .filter(line -> (named
                                    && !line.contains(" ")
                                    && !WORD_OR_NUMBER.matcher(line).matches())
                            || looksRandom(line, 16))
                    .toList();
        }
        if (value.length() < 5
                || value.equalsIgnoreCase("false")
                || value.startsWith("$")
                || PATH.matcher(value).matches()) {
            return List.of();
        }
        Matcher url = URL.matcher(value);
        if (url.matches()) {
            String password = url.group(1);
            if (password != null) {
                return password.length() >= 8
                                && !WORD_OR_NUMBER.matcher(password).matches()
                        ? List.of(value, password)
                        : List.of(value);
            }
            return looksRandom(value, 16) ? List.of(value) : List.of();
        }
        boolean word = WORD_OR_NUMBER.matcher(value).matches();
        boolean oneToken = !value.contains(" ") && !value.startsWith("-");
        if (!word
                && (named
                        || (oneToken
                                && (looksRandom(value, 6)
                                        || SECRET_WORD.matcher(value).find())))) {
            return List.of(value);
        }
        return named || (oneToken && value.length() >= 16) ? List.of(name + "=" + value) : List.of();
    }

    /** Whether a run of letters and digits, of at least this length, mixes them as no word or version does. */
    private static boolean looksRandom(String value, int shortest) {
        return RUN.matcher(value).results().map(MatchResult::group).anyMatch(run -> {
            long changes = DIGIT_BESIDE_LETTER.matcher(run).results().count();
            return run.length() >= shortest
                    && (changes >= 3 || (changes >= 1 && run.length() >= 12) || run.length() >= 32);
        });
    }

    /** Passes on the names and values in a settings file that may be secrets. A key file is one value, without a name. */
    public static void inFile(String fileName, String text, BiConsumer<String, String> found) {
        if (text.strip().startsWith("-----BEGIN") || text.strip().matches("[\\w+/.-]{16,}=*")) {
            found.accept("", text.strip());
            return;
        }
        boolean variables = fileName.matches("(?i)\\.env.*|.*\\.env");
        ASSIGNMENT.matcher(text).results().forEach(pair -> {
            String value = Stream.of(pair.group(2), pair.group(3), pair.group(4))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElseThrow();
            if (variables || isSecretName(pair.group(1))) {
                found.accept(pair.group(1), value);
            }
        });
    }
}
