package dev.outpost.cli.command;

import dev.outpost.cli.option.RunArgument;
import dev.outpost.cli.output.RunSummary;
import dev.outpost.json.ResultJson;
import dev.outpost.result.Result;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Shows one run. It succeeds whatever became of that run. */
@Command(description = "Show a run: how it ended, its commits, and where its work is.")
public final class ShowCommand extends Subcommand {
    @Mixin
    private RunArgument run;

    @Override
    public int run(Invocation invocation) {
        Result result = invocation.runs().get(run.name());
        invocation
                .terminal()
                .result(() -> ResultJson.of(result), () -> RunSummary.inFull(result, invocation.directory()));
        return 0;
    }
}
