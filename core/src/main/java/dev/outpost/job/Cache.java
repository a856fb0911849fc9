package dev.outpost.job;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Directories that a run which succeeds passes on to later runs on the same repository. Immutable. */
public final class Cache {
    private static final Map<String, List<String>> TOOLS = new TreeMap<>(Map.of(
            "maven", List.of("~/.m2/repository"),
            "gradle", List.of("~/.gradle/caches", "~/.gradle/wrapper"),
            "npm", List.of("~/.npm/_cacache"),
            "pip", List.of("~/.cache/pip"),
            "cargo", List.of("~/.cargo/registry", "~/.cargo/git"),
            "go", List.of("~/go/pkg/mod", "~/.cache/go-build")));

    private final String name;
    private final List<String> paths;
    private final String key;

    private Cache(String name, List<String> paths, String key) {
        this.name = name;
        this.paths = paths;
        this.key = key;
    }

    /**
     * The downloads of {@code maven}, {@code gradle}, {@code npm}, {@code pip}, {@code cargo} or {@code go}, without what
     * the tool built or failed to find.
     */
    public static Cache of(String tool) {
        List<String> paths = TOOLS.get(tool);
        if (paths == null) {
            throw invalid(
                    "There is no ready-made cache named '" + tool + "'.",
                    "Choose one of " + String.join(", ", TOOLS.keySet()) + ", or give a path: NAME:PATH[:KEY]");
        }
        return new Cache(tool, paths, "");
    }

    /** A directory that the sandbox's user can make. Its path is absolute, or starts with {@code ~/}. */
    public static Cache of(String name, String path) {
        if (!name.matches("[a-z0-9][a-z0-9._-]{0,39}")) {
            throw invalid(
                    "'" + name + "' is not a cache's name.",
                    "Use up to 40 lower-case letters, digits, dots, hyphens and underscores.");
        }
        String plain = path.replaceFirst("/+$", "");
        if (plain.length() > 1000
                || !plain.matches("~?(/(?!\\.\\.?(/|$))[^/:\\p{Cntrl}]++)++")
                || plain.matches("(~?/outpost|/tmp|/home)(/workspace.*|/home)?")) {
            throw invalid(
                    "'" + path + "' is not a directory of its own outside the workspace.",
                    "Start it with ~/ or /, like ~/.cache/tool");
        }
        return new Cache(name, List.of(plain), "");
    }

    /** Runs with different keys, such as the versions of a compiler, have different caches. */
    public Cache withKey(String key) {
        if (key.length() > 1000) {
            throw invalid("The cache's key is longer than 1000 characters.", "Use a checksum of it.");
        }
        return new Cache(name, paths, key);
    }

    /** Reads {@code NAME[:PATH[:KEY]]}. A ready-made cache has no path. */
    static Cache parse(String text) {
        String[] parts = text.split(":", 3);
        Cache cache =
                parts.length == 1 || (parts.length == 3 && parts[1].isEmpty()) ? of(parts[0]) : of(parts[0], parts[1]);
        return parts.length == 3 ? cache.withKey(parts[2]) : cache;
    }

    /** As the option {@code cache} takes it. */
    @Override
    public String toString() {
        String path = paths.equals(TOOLS.get(name)) ? "" : paths.get(0);
        return name + (key.isEmpty() ? (path.isEmpty() ? "" : ":" + path) : ":" + path + ":" + key);
    }

    public String name() {
        return name;
    }

    public List<String> paths() {
        return paths;
    }

    /** Empty text if it has none. */
    public String key() {
        return key;
    }

    private static OutpostException invalid(String message, String remedy) {
        return new OutpostException(ErrorCode.INVALID_INPUT, message, remedy);
    }
}
