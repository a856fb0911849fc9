package dev.outpost.hosted;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The scripts that run in a hosted sandbox. */
public final class GuestScripts {
    private static final String ENCODE = load(GuestScripts.class, "encode.sh");
    private static final String DECODE = load(GuestScripts.class, "decode.sh");

    private GuestScripts() {}

    static String load(Class<?> owner, String name) {
        try (InputStream in = requireNonNull(owner.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8).replaceAll("(?m)^ *#.*\\n", "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A script that runs this one, and writes its output as text. */
    static String withEncodedOutput(String script) {
        return "set -- " + quote(script) + "\n" + ENCODE;
    }

    /** A script that runs this one, and reads its input from numbered lines of Base64. */
    public static String withEncodedInput(String script) {
        return "set -- " + quote(script) + "\n" + DECODE;
    }

    public static String quote(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }
}
