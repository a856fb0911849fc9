package dev.outpost.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.HostFailures;
import dev.outpost.io.Program;
import dev.outpost.io.Threads;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs the host's Git so that it executes nothing that an agent may have written. Immutable. */
public final class Git {
    /** Of the inherited {@code GIT_*} variables, those that say nothing about which repository is meant. */
    private static final Pattern INHERITED =
            Pattern.compile("GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_.*|VALUE_.*)"
                    + "|(AUTHOR|COMMITTER)_(NAME|EMAIL)|EXEC_PATH|SSH.*|SSL.*|ASKPASS|CEILING_DIRECTORIES)");

    private static final Pattern COUNT = Pattern.compile("[0-9]{1,6}");

    private static final Map<String, String> SAFE = Map.of(
            "core.hooksPath",
            "/dev/null",
            "core.fsmonitor",
            "false",
            "gc.auto",
            "0",
            "maintenance.auto",
            "false",
            "submodule.recurse",
            "false",
            "core.filesRefLockTimeout",
            "5000",
            "core.packedRefsTimeout",
            "15000");

    /** The commands that Outpost uses only to read. */
    private static final Set<String> QUESTIONS = Set.of(
            "version",
            "config",
            "rev-parse",
            "symbolic-ref",
            "for-each-ref",
            "merge-base",
            "rev-list",
            "ls-tree",
            "diff-tree",
            "diff-files");

    private final Map<String, String> environment;
    private final Path directory;

    private Git(Map<String, String> environment, Path directory) {
        this.environment = environment;
        this.directory = directory;
    }

    public static Git in(Map<String, String> hostEnvironment, Path directory) {
        Map<String, String> environment = new HashMap<>(hostEnvironment);
        environment
                .keySet()
                .removeIf(name ->
                        name.startsWith("GIT_") && !INHERITED.matcher(name).matches());
        environment.put("LC_ALL", "C");
        environment.put("GIT_TERMINAL_PROMPT", "0");
        environment.put("GIT_NO_REPLACE_OBJECTS", "1");
        environment.put("GIT_OPTIONAL_LOCKS", "0");
        SAFE.forEach((key, value) -> configure(environment, key, value));
        return new Git(environment, directory);
    }

    public Git with(String variable, String value) {
        Map<String, String> changed = new HashMap<>(environment);
        changed.put(variable, value);
        return new Git(changed, directory);
    }

    /** Overrides a setting. It travels in the environment, so that scripts and Git's own children get it too. */
    public Git config(String key, String value) {
        Map<String, String> changed = new HashMap<>(environment);
        configure(changed, key, value);
        return new Git(changed, directory);
    }

    private static void configure(Map<String, String> environment, String key, String value) {
        String given = environment.getOrDefault("GIT_CONFIG_COUNT", "");
        int count = COUNT.matcher(given).matches() ? Integer.parseInt(given) : 0;
        environment.put("GIT_CONFIG_KEY_" + count, key);
        environment.put("GIT_CONFIG_VALUE_" + count, value);
        environment.put("GIT_CONFIG_COUNT", String.valueOf(count + 1));
    }

    public Program program(String... arguments) {
        return program(List.of(arguments));
    }

    public Program program(List<String> arguments) {
        Program program =
                other(Stream.concat(Stream.of("git"), arguments.stream()).toList());
        return QUESTIONS.contains(arguments.get(0)) ? program.harmless() : program;
    }

    /** Another program, in the environment in which Git runs. */
    public Program other(List<String> argv) {
        return new Program(environment, argv).in(directory);
    }

    /** The output of a command that must succeed. */
    public String text(String... arguments) {
        return feed(new byte[0], arguments).text();
    }

    /** The output of a command for which exit status 1 means "no". */
    public Optional<String> ask(String... arguments) {
        Program.Exit exit = program(arguments).run();
        return exit.status() == 1
                ? Optional.empty()
                : Optional.of(checked(exit, arguments[0]).text());
    }

    /**
     * The NUL-separated output of a command that must succeed. Each byte is one character, so that any file name can go
     * back to Git unchanged; {@link #readable} turns one into text.
     */
    public List<String> records(String... arguments) {
        return split(feed(new byte[0], arguments).bytes());
    }

    /** Runs a command that must succeed, with this input. */
    public Program.Exit feed(byte[] input, String... arguments) {
        return checked(attempt(input, arguments), arguments[0]);
    }

    /** Runs a command, and tries again for some seconds while an editor or a prompt holds the index. */
    public Program.Exit attempt(byte[] input, String... arguments) {
        for (int attempt = 0; ; attempt++) {
            Program.Exit exit = program(arguments).input(input).run();
            if (exit.ok() || !exit.error().contains("index.lock': File exists") || attempt == 50) {
                return exit;
            }
            Threads.sleep(Duration.ofMillis(100));
        }
    }

    public static Program.Exit checked(Program.Exit exit, String command) {
        if (!exit.ok()) {
            throw HostFailures.of("git " + command + " failed on the host: " + exit.error(), null);
        }
        return exit;
    }

    public static List<String> split(byte[] output) {
        return output.length == 0 ? List.of() : List.of(new String(output, ISO_8859_1).split("\0"));
    }

    /** The text of one of {@link #records}. */
    public static String readable(String record) {
        return new String(record.getBytes(ISO_8859_1), UTF_8);
    }

    /** The reverse of {@link #readable}. */
    public static String record(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }
}
