package dev.outpost.cli.command;

import dev.outpost.cli.option.GroupFlags;
import dev.outpost.cli.option.JobFlags;
import dev.outpost.cli.output.GroupSummary;
import dev.outpost.job.GroupOptions;
import dev.outpost.job.Job;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;

/** Dispatches many briefs. */
@Command(description = "Run many briefs, and land them one at a time.")
public final class BatchCommand extends Subcommand {
    @Parameters(arity = "1..*", paramLabel = "BRIEF_FILE", description = "One file for each run.")
    private List<Path> files = new ArrayList<>();

    @Mixin
    private GroupFlags flags;

    private final JobFlags options = JobFlags.forRun().without("brief-file");

    @Override
    public void addOptions(CommandSpec command) {
        options.addTo(command);
    }

    @Override
    public List<String> refusedFlags() {
        return List.of("--resume");
    }

    @Override
    public int run(Invocation invocation) {
        Job job = invocation.announce(invocation.resolve(JobFlags.withoutBrief(options.document(invocation.source()))));
        GroupOptions.Builder group = flags.builder(job.options());
        files.forEach(file -> group.task(
                file.toString(),
                job.task().toBuilder()
                        .brief(options.briefIn(
                                invocation.source(),
                                invocation.directory().resolve(file).toString()))
                        .build()));
        return Groups.run(
                invocation, group, invocation.outpost()::batch, (result, failure) -> GroupSummary.runs(result));
    }
}
