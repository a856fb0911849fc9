package dev.outpost.cli.command;

import dev.outpost.cli.option.FilterFlags;
import dev.outpost.cli.output.RunTable;
import dev.outpost.json.ResultJson;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Status;
import dev.outpost.run.RunChain;
import dev.outpost.run.RunFilter;
import dev.outpost.run.Runs;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Lists the recorded runs. */
@Command(
        description = "List your newest runs, in every repository.",
        footer = {
            "# What waits for your review",
            "outpost runs --status held",
            "# What failed here since yesterday",
            "outpost runs --status failed --repo . --since 1d"
        })
public final class RunsCommand extends Subcommand {
    private static final int NEWEST = 20;

    @Option(
            names = "--status",
            paramLabel = "STATUS",
            split = ",",
            description = "Only the runs with this status, like held or failed. Repeatable.")
    private List<String> statuses = new ArrayList<>();

    @Mixin
    private FilterFlags flags;

    @Option(
            names = "--limit",
            paramLabel = "N",
            description = "Only the N newest. Default: " + NEWEST + ", and all with --json.")
    private @Nullable Integer limit;

    @Option(names = "--all", description = "List all runs.")
    private boolean all;

    @Override
    public int run(Invocation invocation) {
        RunFilter any = flags.filter(invocation.directory());
        RunFilter filter = statuses.isEmpty()
                ? any
                : any.withStatuses(statuses.stream().map(RunsCommand::status).toList());
        int most = limit != null ? limit : all || invocation.terminal().isJson() ? Integer.MAX_VALUE - 1 : NEWEST;
        RunFilter limited = filter.withLimit(most);
        Runs runs = invocation.runs();
        invocation.terminal().result(() -> ResultJson.of(runs.list(limited)), () -> {
            // One more shows whether any were left out.
            List<RunChain> chains = runs.chains(filter.withLimit(Math.min(most, Integer.MAX_VALUE - 1) + 1));
            return chains.isEmpty()
                    ? "There are no runs."
                    : RunTable.withTotal(chains.stream().limit(most).toList(), runs)
                            + (chains.size() > most
                                    ? "\nThese are the newest. For older ones, add --limit N or --all."
                                    : "");
        });
        return 0;
    }

    private static Status status(String name) {
        List<String> names = Stream.of(Status.values()).map(ResultJson::name).toList();
        if (!names.contains(name)) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "--status: '" + name + "' is not a status.",
                    "Use one of: " + String.join(", ", names) + ".");
        }
        return Status.valueOf(name.toUpperCase(Locale.ROOT));
    }
}
