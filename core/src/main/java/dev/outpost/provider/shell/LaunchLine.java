package dev.outpost.provider.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.Scripts;
import dev.outpost.provider.sweep.Marks;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Writes the one line that {@code launch.sh} evaluates. */
final class LaunchLine {
    static final String LAUNCHER = Scripts.load(LaunchLine.class, "launch.sh");
    private static final String RUN = Scripts.load(LaunchLine.class, "run.sh");
    private static final String FILE_START = Scripts.load(LaunchLine.class, "launch-file.sh");
    private static final String RUN_ON_TERMINAL = Scripts.load(LaunchLine.class, "run-on-terminal.sh");

    /** Linux refuses a longer argument than 128 KiB. */
    private static final int LONGEST_ARGUMENT = 130_000;

    private LaunchLine() {}

    static byte[] of(List<String> argv, String directory, Map<String, String> variables, String token) {
        return line(RUN, List.of(token, directory), argv, variables).getBytes(UTF_8);
    }

    /** The line as a script that deletes itself, for a command whose input is a terminal of this size. */
    static byte[] file(
            List<String> argv, String directory, Map<String, String> variables, String statusFile, List<Integer> size) {
        List<String> arguments = List.of(
                statusFile, directory, size.get(0).toString(), size.get(1).toString());
        return (FILE_START + line(RUN_ON_TERMINAL, arguments, argv, variables)).getBytes(UTF_8);
    }

    /**
     * The line ends by starting a new shell, because a sweep sees only the variables that a process started with. Every word
     * is expanded before the export, which may replace {@code PATH} or {@code outpost_newline}.
     */
    private static String line(
            String runner, List<String> arguments, List<String> argv, Map<String, String> variables) {
        StringBuilder line = new StringBuilder("set -- ")
                .append(word(Marks.shownIn(runner, variables.keySet())))
                .append(" outpost \"$PATH\"");
        Stream.concat(arguments.stream(), argv.stream())
                .forEach(argument -> line.append(' ').append(word(argument)));
        line.append("; export");
        variables.forEach(
                (name, value) -> line.append(' ').append(name).append('=').append(word(value)));
        return line.append("; exec /bin/sh -c \"$@\"\n").toString();
    }

    static String word(String text) {
        if (text.indexOf(0) >= 0 || text.getBytes(UTF_8).length > LONGEST_ARGUMENT) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "A word of a command holds a NUL character or is longer than 130 kB.",
                    "Put it in a file instead.");
        }
        return Scripts.quote(text).replace("\n", "'\"$outpost_newline\"'");
    }
}
