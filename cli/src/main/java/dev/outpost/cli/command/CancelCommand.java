package dev.outpost.cli.command;

import dev.outpost.cli.option.RunOrGroupArgument;
import dev.outpost.cli.output.RunSummary;
import dev.outpost.json.ResultJson;
import dev.outpost.result.Result;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Cancels a run or a group that another process owns. */
@Command(description = "Stop a run, a batch or a speculation. Its work is kept.", footer = "outpost cancel importer")
public final class CancelCommand extends Subcommand {
    @Mixin
    private RunOrGroupArgument run;

    @Override
    public int run(Invocation invocation) {
        if (invocation.group(run.name()).isPresent()) {
            invocation.show(invocation.groups().cancel(run.name()));
            return 0;
        }
        Result result = invocation.runs().cancel(run.name());
        invocation
                .terminal()
                .result(
                        () -> ResultJson.of(result),
                        () -> RunSummary.inFull(result, invocation.runs(), invocation.directory()));
        return 0;
    }
}
