package dev.outpost.cli.command;

import dev.outpost.cli.output.RunTable;
import dev.outpost.json.ResultJson;
import dev.outpost.result.Result;
import java.util.List;
import picocli.CommandLine.Command;

/** Lists the recorded runs. */
@Command(description = "List your runs in every repository, newest first.")
public final class RunsCommand extends Subcommand {
    @Override
    public int run(Invocation invocation) {
        List<Result> runs = invocation.runs().list();
        invocation
                .terminal()
                .result(() -> ResultJson.of(runs), () -> runs.isEmpty() ? "There are no runs." : RunTable.of(runs));
        return 0;
    }
}
