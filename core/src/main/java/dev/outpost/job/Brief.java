package dev.outpost.job;

import dev.outpost.document.JobDocument;
import dev.outpost.document.Option;
import dev.outpost.io.Links;
import dev.outpost.io.Sizes;
import dev.outpost.io.TextFiles;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The instructions for an agent: up to 32 MB of text, and at most a sixteenth of the Java heap. It reaches the model as text, whatever it starts with. */
public final class Brief {
    /** A run holds a brief several times over, as text, as JSON and as bytes. */
    private static final int LIMIT =
            (int) Math.min(32, Math.max(1, Runtime.getRuntime().maxMemory() >> 24)) << 20;

    private static final String SHORTEN = "Put long material in a file that the brief names."
            + (LIMIT < 32 << 20
                    ? " The limit is a sixteenth of the Java heap, up to 32 MB, so you can also raise -Xmx."
                    : "");
    private static final Pattern SLASH_COMMAND = Pattern.compile("/\\S");
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{ ?([A-Za-z_][A-Za-z0-9_]*+) ?}}");

    private final String text;
    private final boolean slashCommand;

    private Brief(String text, boolean slashCommand) {
        if (text.length() > LIMIT) {
            throw invalid("The brief is larger than " + Sizes.format(LIMIT) + ".", SHORTEN);
        }
        this.text = text;
        this.slashCommand = slashCommand;
    }

    /** The text may not be blank. */
    public static Brief text(String text) {
        if (text.isBlank()) {
            throw invalid("The brief is empty.", "Say what the agent should do.");
        }
        return new Brief(text, false);
    }

    /** Reads a file now: UTF-8, or UTF-16 with a byte order mark. The mark is dropped; line ends stay as they are. */
    public static Brief file(Path file) {
        return text(TextFiles.read(Links.refuseInCheckout(file), "brief", LIMIT, SHORTEN));
    }

    /** Reads the stream to its end as {@link #file} reads a file, and leaves it open. */
    public static Brief read(InputStream in) {
        return text(TextFiles.read(in, "The brief", LIMIT, SHORTEN));
    }

    /** No instructions, for a shell command that needs none. */
    public static Brief none() {
        return new Brief("", false);
    }

    /**
     * Replaces each {@code {{NAME}}} with its value. The values are not searched in turn, and a name without a value is
     * an error. With no values at all, the brief stays as it is.
     */
    public Brief with(Map<String, String> values) {
        if (values.isEmpty()) {
            return this;
        }
        String filled = PLACEHOLDER.matcher(text).replaceAll(match -> {
            String value = values.get(match.group(1));
            if (value == null) {
                throw invalid(
                        "The brief holds " + match.group() + ", which has no value.",
                        "Give it one: ‹--value " + match.group(1) + "=TEXT›");
            }
            return Matcher.quoteReplacement(value);
        });
        return new Brief(filled, slashCommand);
    }

    /**
     * The same brief as a call of one of the repository's own commands or skills, such as {@code /mend login}. The run fails
     * if the agent has no command of that name.
     */
    public Brief asSlashCommand() {
        String command = text.strip();
        if (!SLASH_COMMAND.matcher(command).lookingAt()) {
            throw invalid(
                    "The brief is meant as a slash command, but does not start with a slash and a name.",
                    "Write it like \"/mend login\", or leave out ‹--slash-command›.");
        }
        return new Brief(command, true);
    }

    /** The document's brief, read from its file and with its values filled in. */
    static Brief in(JobDocument document) {
        if (document.has(Option.BRIEF) && document.has(Option.BRIEF_FILE)) {
            throw invalid("There is both a brief and a brief-file.", "Give one of them.");
        }
        Map<String, String> values = new HashMap<>();
        document.texts(Option.VALUE).stream()
                .map(pair -> pair.split("=", 2))
                .forEach(pair -> values.put(pair[0], pair[1]));
        Brief brief = document.text(Option.BRIEF_FILE)
                .map(name -> name.equals("-") ? read(System.in) : file(Path.of(name)))
                .or(() -> document.text(Option.BRIEF)
                        .filter(text -> !text.isBlank())
                        .map(Brief::text))
                .orElse(none())
                .with(values);
        return document.flag(Option.SLASH_COMMAND) ? brief.asSlashCommand() : brief;
    }

    JobDocument writeTo(JobDocument document) {
        return document.without(option ->
                        option.goesWith(Option.BRIEF) || option == Option.VALUE || option == Option.SLASH_COMMAND)
                .with(Option.BRIEF, text)
                .with(Option.SLASH_COMMAND, slashCommand ? true : null);
    }

    public boolean isSlashCommand() {
        return slashCommand;
    }

    public String content() {
        return text;
    }

    private static OutpostException invalid(String message, String remedy) {
        return new OutpostException(ErrorCode.INVALID_INPUT, message, remedy);
    }
}
