package dev.outpost.cli.settings;

import dev.outpost.provider.Placement;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The repository's {@code outpost.toml}. An agent can edit it, so it may hold only what gives the next agent no more of
 * the host than this one had. A new key stays forbidden here until it is listed.
 */
final class RepositoryFile {
    private static final Set<Key> KEYS = EnumSet.of(
            Key.AGENT,
            Key.MODEL,
            Key.SANDBOX,
            Key.BRANCH_MODE,
            Key.SETUP,
            Key.VERIFY,
            Key.RETRIES,
            Key.CACHE,
            Key.AUTO_COMMIT,
            Key.TIMEOUT,
            Key.IDLE_TIMEOUT);
    private static final Set<String> PROVIDER_KEYS = Set.of("image", "cpus", "memory", "pids-limit");

    private static final Set<String> LIMITS = Set.of("cpus", "memory", "pids-limit");
    private static final Set<String> ENGINES = Set.of("docker", "podman");
    private static final Pattern AMOUNT = Pattern.compile("(\\d+(?:\\.\\d+)?)([kmgt])?i?b?");

    private RepositoryFile() {}

    static Layer read(Path file, Path userFile) {
        Layer layer = Layer.of(file, TomlFile.read(file));
        layer.values().forEach((key, value) -> {
            if (!KEYS.contains(key)) {
                throw refusal(file, "set '" + key.word() + "'", userFile);
            }
            // A cache of any directory could keep a credential that the sandbox was given.
            if (key == Key.CACHE && value.stream().anyMatch(cache -> cache.contains(":"))) {
                throw refusal(file, "give a cache a path", userFile);
            }
            // The current mode would show the agent the user's uncommitted and untracked files.
            if ((key == Key.BRANCH_MODE && value.contains("current")) || (key == Key.SANDBOX && onHost(value.get(0)))) {
                throw refusal(file, "set '" + key.word() + "' to " + value.get(0), userFile);
            }
        });
        layer.tables()
                .forEach((provider, table) -> table.forEach((key, value) -> {
                    if (key.equals("isolated") ? !value.equals(true) : !PROVIDER_KEYS.contains(key)) {
                        throw refusal(
                                file,
                                (key.equals("isolated") ? "turn off '" : "set '") + key + "' in [" + provider + "]",
                                userFile);
                    }
                }));
        return layer;
    }

    /**
     * Fails unless the file's sandbox gives the agent no more than the one that the user's settings would. Only the two engines
     * can be compared. Any other provider takes the code or the model's key elsewhere, which is for the user to choose.
     *
     * @param users the provider that the user named; without one it is Docker, for which Podman may stand in
     */
    static void requireNoLooser(
            Optional<String> users, String chosen, Function<String, Map<String, Object>> tables, Path userFile) {
        String replaced = users.orElse("docker");
        boolean tighter = ENGINES.contains(chosen)
                && (onHost(replaced) || (users.isEmpty() && isNoLooser(tables.apply(chosen), tables.apply(replaced))));
        if (!chosen.equals(replaced) && !tighter) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "outpost.toml may not choose the sandbox " + chosen + " in place of " + replaced
                            + ", because an agent can edit that file.",
                    "Choose it yourself, with --sandbox or in this repository's section of " + userFile + ".");
        }
    }

    private static boolean isNoLooser(Map<String, Object> table, Map<String, Object> replaced) {
        return Stream.concat(table.keySet().stream(), replaced.keySet().stream())
                .filter(key -> !key.equals("image"))
                .allMatch(key -> {
                    Object own = table.get(key);
                    Object users = replaced.get(key);
                    if (key.equals("isolated")) {
                        return Boolean.TRUE.equals(own) || !Boolean.TRUE.equals(users);
                    }
                    if (LIMITS.contains(key)) {
                        return users == null || (own != null && amount(own) <= amount(users));
                    }
                    return Objects.equals(own, users);
                });
    }

    /** The value of a provider's key that both the user and the file set. The file can lower a limit, and not raise it. */
    static Object tighter(String key, Object users, Object own) {
        return LIMITS.contains(key) && amount(users) < amount(own) ? users : own;
    }

    /** A count, or a size such as {@code 4g} or {@code 512Mi}. What is not a positive amount is no limit. */
    private static double amount(Object value) {
        Matcher parts = AMOUNT.matcher(value.toString().toLowerCase(Locale.ROOT));
        double amount = parts.matches()
                ? Double.parseDouble(parts.group(1))
                        * Math.pow(1024, parts.group(2) == null ? 0 : "kmgt".indexOf(parts.group(2)) + 1)
                : 0;
        return amount > 0 ? amount : Double.POSITIVE_INFINITY;
    }

    private static boolean onHost(String provider) {
        return Catalog.providers().containsKey(provider)
                && Catalog.provider(provider, Map.of()).capabilities().placement() == Placement.HOST;
    }

    static OutpostException refusal(Path file, String action, Path userFile) {
        return new OutpostException(
                ErrorCode.INVALID_INPUT,
                file + " may not " + action + ", because an agent can edit that file.",
                "Remove it there, and give it as a flag or in " + userFile + ".");
    }
}
