package dev.outpost.provider.shell;

import dev.outpost.io.Program;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * A client program on the host, such as {@code kubectl}. It runs in a session of its own, so that Ctrl-C reaches only
 * Outpost, which still needs the client to save the work. Every method fails with {@link OutpostException} if the
 * program is missing.
 */
public final class HostProgram {
    private final Map<String, String> environment;
    private final List<String> argv;

    private HostProgram(Map<String, String> environment, List<String> argv) {
        this.environment = Map.copyOf(environment);
        this.argv = List.copyOf(argv);
    }

    /** How the program ended: its status, its output without the last line end, and the end of its errors. */
    public interface Exit {
        int status();

        String output();

        String errors();
    }

    private record Ended(int status, String output, String errors) implements Exit {}

    /** The program gets exactly this environment, and is looked up on its {@code PATH}. */
    public static HostProgram of(Map<String, String> environment, List<String> argv) {
        return new HostProgram(environment, argv);
    }

    /** Starts it with pipes, as {@link ShellLease#connect} needs. */
    public Process start() throws IOException {
        return new Program(environment, argv).start();
    }

    /** Runs it to its end. Reaching the limit, or an interrupt, ends it and throws {@link OutpostException}. */
    public Exit run(byte[] input, Duration limit) {
        Program.Exit exit =
                new Program(environment, argv).input(input).limit(limit).run();
        return new Ended(exit.status(), exit.text(), exit.error());
    }

    /** A builder for {@link HostTerminal#lendTo}. Unlike the other methods, it keeps the program in this process's group. */
    public ProcessBuilder foreground() {
        return new Program(environment, argv).foreground();
    }
}
