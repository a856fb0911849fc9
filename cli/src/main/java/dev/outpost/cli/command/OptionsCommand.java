package dev.outpost.cli.command;

import dev.outpost.cli.output.OptionTables;
import dev.outpost.document.OptionReference;
import picocli.CommandLine.Command;

/** Prints the reference of a job's options. */
@Command(
        description = "List every option of a job, and which settings files may hold it.",
        footer = {"# The JSON Schema of job documents, for an editor", "outpost options --json"})
public final class OptionsCommand extends Subcommand {
    @Override
    public int run(Invocation invocation) {
        invocation.terminal().result(OptionReference::schema, OptionTables::markdown);
        return 0;
    }
}
