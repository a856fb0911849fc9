package dev.outpost.document;

import static java.util.Objects.requireNonNull;

import dev.outpost.result.OutpostException;
import dev.outpost.result.Remedy;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Where a value came from.
 *
 * @param place how a message names a file or a stored job
 * @param directory where its relative paths start
 * @param home what {@code ~/} stands for
 */
public record Source(Kind kind, String place, Path directory, Path home) {
    /** A builder, whose paths are absolute already. */
    public static final Source JAVA = new Source(Kind.JAVA, "", Path.of(""), Path.of(""));

    /** The kinds of source, which are also the levels of trust. */
    public enum Kind {
        JAVA,
        FLAGS,
        JOB_DOCUMENT,
        CHECKOUT_JOB_DOCUMENT,
        REMOTE_CALLER,
        STORED_JOB,
        USER_SETTINGS,
        REPOSITORY_SETTINGS
    }

    public static Source file(Kind kind, Path file, Path home) {
        return new Source(
                kind, file.toString(), requireNonNull(file.toAbsolutePath().getParent()), home);
    }

    /** The user's home in this environment. */
    public static Path home(Map<String, String> environment) {
        return Path.of(Optional.ofNullable(environment.get("HOME"))
                .filter(home -> !home.isBlank())
                .orElseGet(() -> System.getProperty("user.home")));
    }

    public boolean isSettings() {
        return kind == Kind.USER_SETTINGS || kind == Kind.REPOSITORY_SETTINGS;
    }

    /** Whether an agent or another program may have written it. */
    public boolean isUntrusted() {
        return kind == Kind.REPOSITORY_SETTINGS || kind == Kind.CHECKOUT_JOB_DOCUMENT || kind == Kind.REMOTE_CALLER;
    }

    /** Whether its values were given for this very run. The others are defaults, which apply where they fit. */
    public boolean isForThisRun() {
        return !isSettings() && kind != Kind.STORED_JOB;
    }

    /** No shell has expanded a {@code ~/} that is in a file or follows an equals sign. */
    String path(String path) {
        return (path.startsWith("~/") ? home.resolve(path.substring(2)) : directory.resolve(path))
                .toAbsolutePath()
                .toString();
    }

    /** Does the work, and puts the flag, or the file and the key, in front of any failure. */
    public <T> T blame(String key, Supplier<T> work) {
        try {
            return work.get();
        } catch (OutpostException e) {
            String where = switch (kind) {
                case JAVA -> new Remedy("‹--" + key + "›").forJava();
                case FLAGS -> "--" + key;
                default -> place + ", key '" + key + "'";
            };
            throw e.withMessage(where + ": " + e.message());
        }
    }
}
