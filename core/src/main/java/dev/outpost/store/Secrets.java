package dev.outpost.store;

import dev.outpost.io.FileTrees;
import dev.outpost.io.SecretValues;
import dev.outpost.result.OutpostException;
import dev.outpost.state.SecretState;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The values that a run masks in what it shows and stores. Thread-safe. */
public final class Secrets {
    private static final String MASK = "***";
    private static final String WITHHELD = "(not stored)";
    private static final int LARGEST_FILE = 1 << 20;

    private static final Pattern SECRET_NAME = Pattern.compile("(?i)KEY|TOKEN|SECRET|PASS|CREDENTIAL|AUTH");

    private final Map<String, String> telltales = new LinkedHashMap<>();
    private final Set<SecretState.Secret> known = new LinkedHashSet<>();
    private volatile boolean incomplete;
    private volatile List<String> sensitive = List.of();
    private volatile List<String> possible = List.of();
    private volatile List<String> all = List.of();

    /** Adds a value that the user passed. A short one would mask ordinary words, unless its name marks it as a secret. */
    public synchronized SecretState.Secret addVariable(String name, String value, SecretState.Origin origin) {
        all = with(all, value, SECRET_NAME.matcher(name).find() ? 5 : 8);
        boolean searched = addIfSensitive(name, value, name);
        SecretState.Care lesser =
                SecretValues.mayBeSecret(name, value) ? SecretState.Care.MASKED : SecretState.Care.NONE;
        if (lesser == SecretState.Care.MASKED) {
            possible = with(possible, value, 5);
        }
        return remember(name, value, origin, searched ? SecretState.Care.SEARCHED_FOR : lesser);
    }

    /** Adds the secrets that a file of the user's holds, as far as they can be told from its other text. */
    public synchronized List<SecretState.Secret> addFile(Path file, String shownAs) {
        List<SecretState.Secret> found = new ArrayList<>();
        if (Files.isRegularFile(file) && file.toFile().length() <= LARGEST_FILE) {
            SecretValues.inFile(String.valueOf(file.getFileName()), FileTrees.readIfPresent(file), (name, value) -> {
                String label = name.isEmpty() ? "the content of " + shownAs : name + " from " + shownAs;
                if (addIfSensitive(name, value, label)) {
                    found.add(remember(label, value, SecretState.Origin.OTHER, SecretState.Care.SEARCHED_FOR));
                }
            });
        }
        return found;
    }

    private SecretState.Secret remember(String name, String value, SecretState.Origin origin, SecretState.Care care) {
        SecretState.Secret secret = new SecretState.Secret(name, SecretState.fingerprint(value), origin, care);
        known.add(secret);
        return secret;
    }

    /** Whether this process has the value that the run was given. */
    public synchronized boolean knows(SecretState.Secret secret) {
        return known.stream().anyMatch(secret::isSameAs);
    }

    /** Says that the sandbox may hold a secret which this process does not know. */
    public void markIncomplete() {
        incomplete = true;
    }

    public boolean canMaskAll() {
        return !incomplete;
    }

    /** A text from the sandbox as it may be kept: masked, or left out if that is impossible. */
    public String quote(String text) {
        return incomplete ? WITHHELD : maskSensitive(text);
    }

    private boolean addIfSensitive(String name, String value, String shownAs) {
        List<String> texts = SecretValues.telltales(name, value);
        texts.forEach(text -> telltales.putIfAbsent(text, shownAs));
        for (String text : texts) {
            String masked = text.equals(name + "=" + value) && value.length() >= 8 ? value : text;
            sensitive = with(sensitive, masked, 5);
            all = with(all, masked, 5);
        }
        return !texts.isEmpty();
    }

    /** The name of the secret that each text gives away. */
    public synchronized Map<String, String> telltales() {
        return new LinkedHashMap<>(telltales);
    }

    /** Adds the variables whose names mark them as secrets, for a process that was not told which ones the run used. */
    public void addLikely(Map<String, String> environment) {
        environment.forEach((name, value) -> {
            if (SecretValues.isSecretName(name) && value.length() >= 16) {
                addVariable(name, value, SecretState.Origin.OTHER);
            }
        });
    }

    /** Adds an agent's credential, under the name of the variable that holds it, if one does. */
    public synchronized SecretState.Secret addCredential(String value, Map<String, String> environment) {
        sensitive = with(sensitive, value, 5);
        all = with(all, value, 5);
        String name = environment.entrySet().stream()
                .filter(variable -> variable.getValue().strip().equals(value))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse("the agent's credential");
        boolean searched = addIfSensitive(SecretValues.isSecretName(name) ? name : "KEY", value, name);
        return remember(
                name,
                value,
                SecretState.Origin.OTHER,
                searched ? SecretState.Care.SEARCHED_FOR : SecretState.Care.MASKED);
    }

    public String mask(String text) {
        return mask(text, all);
    }

    /** A stream that masks what passes through it. Closing it closes the given one. */
    public OutputStream masking(OutputStream out) {
        return new MaskingStream(out, all);
    }

    /** For the result that the caller gets. It masks secrets, and leaves values such as {@code production} alone. */
    public String maskSensitive(String text) {
        return mask(text, sensitive);
    }

    /** Whether a text of the user's, such as a script, holds what may be a secret, and so must not be stored. */
    public boolean holdsSecret(String text) {
        return Stream.concat(sensitive.stream(), possible.stream()).anyMatch(text::contains);
    }

    /** The same failure without secrets. A cause that holds one is dropped. */
    public OutpostException mask(OutpostException failure) {
        Throwable cause = failure.getCause();
        boolean safe = Stream.iterate(cause, Objects::nonNull, Throwable::getCause)
                .map(String::valueOf)
                .allMatch(text -> mask(text).equals(text));
        OutpostException masked = new OutpostException(
                failure.code(), mask(failure.message()), failure.advice().text(), safe ? cause : null);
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
