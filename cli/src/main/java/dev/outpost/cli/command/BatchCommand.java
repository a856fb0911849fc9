package dev.outpost.cli.command;

import dev.outpost.cli.option.BriefValues;
import dev.outpost.cli.option.GroupFlags;
import dev.outpost.cli.option.JobOptions;
import dev.outpost.cli.option.TaskOptions;
import dev.outpost.cli.output.GroupSummary;
import dev.outpost.job.Brief;
import dev.outpost.job.GroupOptions;
import dev.outpost.job.Task;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Dispatches many briefs. */
@Command(description = "Run many briefs, and land them one at a time.")
public final class BatchCommand extends Subcommand {
    @Parameters(arity = "1..*", paramLabel = "BRIEF_FILE", description = "One file for each run.")
    private List<Path> files = new ArrayList<>();

    @Mixin
    private BriefValues values;

    @Mixin
    private GroupFlags flags;

    @Mixin
    private NewRun request;

    @Mixin
    private TaskOptions reply;

    @Override
    public List<String> refusedFlags() {
        return List.of("--resume");
    }

    @Override
    public int run(Invocation invocation) {
        NewRun.Loaded loaded = request.load(invocation);
        JobOptions options = request.options();
        Task.Builder task = reply.apply(options.task(loaded.settings()))
                .agent(options.agent().agent(loaded.settings()));
        GroupOptions.Builder group = flags.builder(loaded.sandbox());
        files.forEach(file -> group.task(
                file.toString(), task.brief(values.fill(Brief.file(file))).build()));
        return Groups.run(
                invocation, group, invocation.outpost()::batch, (result, failure) -> GroupSummary.runs(result));
    }
}
