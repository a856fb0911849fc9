package dev.outpost.cli.command;

import dev.outpost.cli.option.RunOrGroupArgument;
import dev.outpost.cli.output.DeliverySummary;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Discards the work of a run or a group. */
@Command(
        description = {
            "Throw away a run's work, or what a batch has not delivered.",
            "You can still get the work back until outpost prune deletes the run."
        },
        footer = "outpost discard importer")
public final class DiscardCommand extends Subcommand {
    @Mixin
    private RunOrGroupArgument run;

    @Override
    public int run(Invocation invocation) {
        return new Decision(
                        "finishing the discarding",
                        (runs, progress) -> runs.discard(run.name()),
                        DeliverySummary::discarded,
                        (groups, progress) -> groups.discard(run.name()))
                .run(invocation, run.name());
    }
}
