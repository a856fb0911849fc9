package dev.outpost.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.stream.Collectors;

/** Scripts that ship as resources, and the quoting of words for a shell. */
public final class Scripts {
    private Scripts() {}

    /** The shell script beside the class, without its comment lines and indentation. */
    public static String load(Class<?> owner, String name) {
        return text(owner, name)
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .collect(Collectors.joining("\n", "", "\n"));
    }

    /** The resource beside the class, as it is. */
    public static String text(Class<?> owner, String name) {
        try (InputStream in = requireNonNull(owner.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** One word that {@code sh} reads back exactly. */
    public static String quote(String word) {
        return word.matches("[A-Za-z0-9_/.,:@%+-]++") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
