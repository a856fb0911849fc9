package dev.outpost.cli.command;

import dev.outpost.result.OutpostException;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** A command, with the two flags that all commands have. */
public abstract class Subcommand {
    /** Declared for the parser and the help. The entry point reads it earlier, so that usage errors are JSON too. */
    @Option(names = "--json", arity = "0", description = "Print the result as one JSON document, on failure too.")
    boolean json;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    protected Subcommand() {}

    /** Adds the flags that are not declared as fields. */
    public void addOptions(CommandSpec command) {}

    /** The shared flags that never apply to this command. It refuses them with the reason, and its help leaves them out. */
    public List<String> refusedFlags() {
        return List.of();
    }

    /** Whether the command starts with a line on the runs that need recovery. */
    public boolean mentionsAbandonedRuns() {
        return true;
    }

    /**
     * Prints one result and returns the exit status.
     *
     * @throws OutpostException to end with that failure's message and status
     */
    public abstract int run(Invocation invocation);
}
