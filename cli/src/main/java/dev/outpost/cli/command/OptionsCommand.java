package dev.outpost.cli.command;

import dev.outpost.cli.output.Table;
import dev.outpost.document.OptionReference;
import picocli.CommandLine.Command;

/** Prints the reference of a job's options. */
@Command(description = "List the keys of job documents and settings. With --json, as a JSON Schema.")
public final class OptionsCommand extends Subcommand {
    @Override
    public int run(Invocation invocation) {
        Table table = new Table(OptionReference.HEADING);
        OptionReference.rows().forEach(table::add);
        invocation.terminal().result(OptionReference::schema, table::toString);
        return 0;
    }
}
