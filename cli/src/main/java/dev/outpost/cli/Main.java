package dev.outpost.cli;

import static java.util.Objects.requireNonNull;

import dev.outpost.cli.command.Invocation;
import dev.outpost.cli.command.Signals;
import dev.outpost.cli.output.Terminal;
import dev.outpost.io.HostFailures;
import dev.outpost.io.Threads;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.store.RunStore;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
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
        // The parser would search every jar for Groovy, and load converters for types that no flag has.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
        Threads.start("prepare", RunStore::prepare);
        List<String> arguments = List.of(args);
        Path directory = Path.of("").toAbsolutePath();
        Terminal terminal = new Terminal(
                asksForJson(arguments),
                Boolean.getBoolean("outpost.terminal"),
                directory,
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err));
        System.exit(run(arguments, new Invocation(environment(), directory, terminal, Signals.install(terminal))));
    }

    /** Runs a command inside another program, which keeps its signals, and returns the exit status. */
    public static int run(
            List<String> arguments,
            Map<String, String> environment,
            Path directory,
            OutputStream out,
            OutputStream err) {
        Terminal terminal = new Terminal(asksForJson(arguments), false, directory, out, err);
        return run(arguments, new Invocation(environment, directory, terminal, new Signals(terminal)));
    }

    private static int run(List<String> arguments, Invocation invocation) {
        try {
            return Commands.run(arguments, invocation);
        } catch (RuntimeException | Error e) {
            if (invocation.environment().containsKey("OUTPOST_DEBUG")) {
                StringWriter trace = new StringWriter();
                e.printStackTrace(new PrintWriter(trace));
                invocation.terminal().say(trace.toString().stripTrailing());
            }
            OutpostException failure = explain(e);
            invocation.terminal().failure(failure);
            return invocation.signals().exitStatus(failure.code());
        }
    }

    /** Known before parsing, so that a usage error is JSON too. */
    private static boolean asksForJson(List<String> arguments) {
        return arguments.stream().takeWhile(word -> !word.equals("--")).anyMatch("--json"::equals);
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
        if (thrown instanceof OutpostException known) {
            return known;
        }
        if (thrown instanceof OutOfMemoryError) {
            return HostFailures.from(thrown);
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
