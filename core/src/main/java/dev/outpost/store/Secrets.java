package dev.outpost.store;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Json;
import dev.outpost.result.OutpostException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The values that a run masks in what it shows and stores. Thread-safe. */
public final class Secrets {
    private static final String MASK = "***";
    private static final int LARGEST_FILE = 1 << 20;
    private static final Pattern JSON_STRING = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"");
    private static final Pattern SECRET_NAME = Pattern.compile("(?i)KEY|TOKEN|SECRET|PASS|CREDENTIAL|AUTH");

    private final Map<String, String> telltales = new LinkedHashMap<>();
    private volatile List<String> sensitive = List.of();
    private volatile List<String> all = List.of();

    /** Adds a value that the user passed. A short one would mask ordinary words, unless its name marks it as a secret. */
    public synchronized void addVariable(String name, String value) {
        all = with(all, value, SECRET_NAME.matcher(name).find() ? 5 : 8);
        addIfSensitive(name, value, name);
    }

    /** Adds the secrets that a file of the user's holds, as far as they can be told from its other text. */
    public synchronized void addFile(Path file, String shownAs) {
        if (Files.isRegularFile(file) && file.toFile().length() <= LARGEST_FILE) {
            SecretValues.inFile(
                    String.valueOf(file.getFileName()),
                    FileTrees.readIfPresent(file),
                    (name, value) -> addIfSensitive(
                            name, value, name.isEmpty() ? "the content of " + shownAs : name + " from " + shownAs));
        }
    }

    private void addIfSensitive(String name, String value, String shownAs) {
        List<String> texts = SecretValues.telltales(name, value);
        texts.forEach(text -> telltales.putIfAbsent(text, shownAs));
        for (String text : texts) {
            String masked = text.equals(name + "=" + value) && value.length() >= 8 ? value : text;
            sensitive = with(sensitive, masked, 5);
            all = with(all, masked, 5);
        }
    }

    /** The name of the secret that each text gives away. */
    public synchronized Map<String, String> telltales() {
        return new LinkedHashMap<>(telltales);
    }

    /** Adds the variables whose names mark them as secrets, for a process that was not told which ones the run used. */
    public void addLikely(Map<String, String> environment) {
        environment.forEach((name, value) -> {
            if (SecretValues.isSecretName(name) && value.length() >= 16) {
                addVariable(name, value);
            }
        });
    }

    /** Adds an agent's credential, under the name of the variable that holds it, if one does. */
    public synchronized void addCredential(String value, Map<String, String> environment) {
        sensitive = with(sensitive, value, 5);
        all = with(all, value, 5);
        String name = environment.entrySet().stream()
                .filter(variable -> variable.getValue().strip().equals(value))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse("the agent's credential");
        addIfSensitive(SecretValues.isSecretName(name) ? name : "KEY", value, name);
    }

    public String mask(String text) {
        return mask(text, all);
    }

    /** The same JSON with its strings masked. A secret that is a number would otherwise leave no valid document. */
    public String maskJson(String json) {
        return JSON_STRING
                .matcher(json)
                .replaceAll(string -> Matcher.quoteReplacement(
                        Json.MAPPER.writeValueAsString(mask(Json.MAPPER.readValue(string.group(), String.class)))));
    }

    /** A stream that masks what passes through it. Closing it closes the given one. */
    public OutputStream masking(OutputStream out) {
        return new MaskingStream(out, all);
    }

    /** For the result that the caller gets. It masks secrets, and leaves values such as {@code production} alone. */
    public String maskSensitive(String text) {
        return mask(text, sensitive);
    }

    /** The same failure without secrets. A cause that holds one is dropped. */
    public OutpostException mask(OutpostException failure) {
        Throwable cause = failure.getCause();
        boolean safe = Stream.iterate(cause, Objects::nonNull, Throwable::getCause)
                .map(String::valueOf)
                .allMatch(text -> mask(text).equals(text));
        OutpostException masked =
                new OutpostException(failure.code(), mask(failure.message()), failure.remedy(), safe ? cause : null);
        return failure.limitResetsAt().map(masked::withLimitReset).orElse(masked);
    }

    private static String mask(String text, List<String> values) {
        String masked = text;
        for (String value : values) {
            masked = masked.replace(value, MASK);
        }
        return masked;
    }

    /** Output is read line by line, so each line of a value counts too. The longest goes first, to leave no remainder. */
    private static List<String> with(List<String> values, String value, int shortest) {
        return Stream.concat(
                        values.stream(),
                        Stream.concat(Stream.of(value), value.lines().map(String::strip))
                                .filter(part -> part.length() >= shortest))
                .distinct()
                .sorted(Comparator.comparing(String::length).reversed())
                .toList();
    }
}
