package dev.outpost.cli.command;

import dev.outpost.cli.option.FilterFlags;
import dev.outpost.cli.output.UsageTables;
import dev.outpost.run.Spending;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Sums what the recorded runs have spent. */
@Command(
        description = "Sum the tokens and the cost by day, repository and agent.",
        footer = "outpost usage --since 30d")
public final class UsageCommand extends Subcommand {
    @Mixin
    private FilterFlags flags;

    @Override
    public int run(Invocation invocation) {
        List<Spending> rows = invocation.runs().usage(flags.filter(invocation.directory()));
        invocation.terminal().result(() -> UsageTables.json(rows), () -> UsageTables.text(rows));
        return 0;
    }
}
