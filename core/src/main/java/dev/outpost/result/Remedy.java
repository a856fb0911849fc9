package dev.outpost.result;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What to do about a failure, for any front end. In the text, each option and each of Outpost's commands is written as on
 * the command line, between {@code ‹} and {@code ›}: {@code Allow more with ‹--timeout›.}
 */
public record Remedy(String text) {
    private static final Pattern ACTION = Pattern.compile("‹((?:--|outpost )[^‹›]*+)›");

    /** With flags and commands to type. */
    public String forCommandLine() {
        return worded(action -> action);
    }

    /** With the Java calls that do the same. */
    public String forJava() {
        return worded(JavaCalls::of);
    }

    /** Whether one of the actions starts with these words, such as {@code outpost land}. */
    public boolean offers(String start) {
        return ACTION.matcher(text).results().anyMatch(action -> (action.group(1) + " ").startsWith(start + " "));
    }

    /**
     * Adds an option, with any value quoted for a shell, to each command that starts with these words and lacks it.
     *
     * @hidden
     */
    public Remedy withOption(String start, String option) {
        String flag = option.split(" ")[0];
        return new Remedy(worded(action -> {
            List<String> words = JavaCalls.words(action);
            boolean wanted = action.startsWith(start + " ")
                    && !words.contains(flag)
                    && !words.contains(flag.replaceFirst("--", "--no-"));
            return "‹" + action + (wanted ? " " + option : "") + "›";
        }));
    }

    private String worded(UnaryOperator<String> wording) {
        return ACTION.matcher(text).replaceAll(action -> Matcher.quoteReplacement(wording.apply(action.group(1))));
    }
}
