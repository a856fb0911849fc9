package dev.outpost.provider;

import dev.outpost.io.Variables;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A program to run in a sandbox. No shell reads its words, and its variables never appear on a command line. */
public final class Command {

    private final List<String> argv;
    private final @Nullable String directory;
    private final Map<String, String> environment;

    private Command(List<String> argv, @Nullable String directory, Map<String, String> environment) {
        if (argv.isEmpty() || argv.stream().anyMatch(word -> word.indexOf(0) >= 0)) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT, "A command is empty or holds a NUL character.", "Give it as plain text.");
        }
        environment.forEach(Variables::check);
        this.argv = List.copyOf(argv);
        this.directory = directory;
        this.environment = Map.copyOf(environment);
    }

    public static Command of(List<String> argv) {
        return new Command(argv, null, Map.of());
    }

    public static Command of(String... argv) {
        return of(List.of(argv));
    }

    /** Runs a script with {@code sh}. The arguments are its {@code $1}, {@code $2} and so on. */
    public static Command shell(String script, String... arguments) {
        List<String> argv = new ArrayList<>(List.of("sh", "-c", "--", script, "sh"));
        argv.addAll(List.of(arguments));
        return of(argv);
    }

    /** The same command, run in this directory. */
    public Command in(String directory) {
        return new Command(argv, directory, environment);
    }

    /** The same command with these variables too. */
    public Command with(Map<String, String> variables) {
        Map<String, String> all = new HashMap<>(environment);
        all.putAll(variables);
        return new Command(argv, directory, all);
    }

    public List<String> argv() {
        return argv;
    }

    /** Empty means the lease's home. */
    public Optional<String> directory() {
        return Optional.ofNullable(directory);
    }

    /** Added to the sandbox's own variables. */
    public Map<String, String> environment() {
        return environment;
    }
}
