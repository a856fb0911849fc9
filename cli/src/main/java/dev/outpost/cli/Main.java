package dev.outpost.cli;

import static java.util.Objects.requireNonNull;

import dev.outpost.cli.command.Invocation;
import dev.outpost.cli.command.Signals;
import dev.outpost.cli.output.Printable;
import dev.outpost.cli.output.Terminal;
import dev.outpost.io.Threads;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.store.RunStore;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.InvalidPathException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Starts the command line. Every failure becomes its message and its exit status here. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        if (System.getProperty("os.name").equals("Linux") && Runtime.version().feature() < 25) {
            // The default starts a helper program before each program, and a run starts many. Java 25 deprecates this
            // way.
            System.getProperties().putIfAbsent("jdk.lang.Process.launchMechanism", "VFORK");
        }
        Threads.start("prepare", RunStore::prepare);
        List<String> arguments = List.of(args);
        // Known before parsing, so that a usage error is JSON too.
        boolean json = arguments.stream().takeWhile(word -> !word.equals("--")).anyMatch("--json"::equals);
        Terminal terminal = new Terminal(json, Boolean.getBoolean("outpost.terminal"));
        Signals signals = Signals.install(terminal);
        int status;
        try {
            status = Commands.run(arguments, new Invocation(environment(), terminal, signals));
        } catch (RuntimeException | Error e) {
            OutpostException failure = explain(e);
            terminal.failure(failure);
            status = signals.exitStatus(failure.code());
        }
        System.exit(status);
    }

    /** The user's environment, without the locale that the launcher set for the JVM's sake. */
    private static Map<String, String> environment() {
        Map<String, String> environment = new HashMap<>(System.getenv());
        String original = System.getProperty("outpost.original.LC_ALL");
        if (original != null) {
            environment.compute("LC_ALL", (name, value) -> original.isEmpty() ? null : original);
        }
        return environment;
    }

    private static OutpostException explain(Throwable thrown) {
        if (System.getenv("OUTPOST_DEBUG") != null) {
            StringWriter trace = new StringWriter();
            thrown.printStackTrace(new PrintWriter(trace));
            System.err.print(Printable.text(trace.toString()));
        }
        if (thrown instanceof OutpostException known) {
            return known;
        }
        if (thrown instanceof InvalidPathException path) {
            return new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "'" + path.getInput() + "' cannot be used as a path (" + path.getReason() + ").",
                    "Check it, and that the locale is a UTF-8 one.");
        }
        if (thrown instanceof UncheckedIOException io) {
            String reason = io.getCause() instanceof AccessDeniedException ? ": permission denied" : "";
            return new OutpostException(
                    ErrorCode.HOST_FAILED,
                    "A file operation failed (" + requireNonNull(io.getCause()).getMessage() + reason + ").",
                    "Check the permissions and the free space.");
        }
        return new OutpostException(
                ErrorCode.HOST_FAILED,
                "Outpost failed unexpectedly (" + thrown + ").",
                "Set OUTPOST_DEBUG=1 to see where.");
    }
}
