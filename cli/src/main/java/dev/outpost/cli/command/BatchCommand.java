package dev.outpost.cli.command;

import static dev.outpost.document.Option.COST_BUDGET;
import static dev.outpost.document.Option.REPO;
import static dev.outpost.document.Option.TOKEN_BUDGET;

import dev.outpost.Outpost;
import dev.outpost.cli.option.GroupFlags;
import dev.outpost.cli.option.JobFlags;
import dev.outpost.document.JobDocument;
import dev.outpost.job.GroupOptions;
import dev.outpost.job.Job;
import dev.outpost.json.GroupResultJson;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.run.Groups;
import dev.outpost.settings.Checkout;
import dev.outpost.settings.SettingsFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Dispatches many briefs. */
@Command(
        description = "Run many briefs, and land them one at a time.",
        footer = {
            "# One run for each file, in the background, held for your review",
            "outpost batch briefs/*.md --name backlog --detach --review --cost-budget 20",
            "# Try the briefs that failed again, with more time",
            "outpost batch --name backlog --retry-failed --timeout 1h"
        })
public final class BatchCommand extends Subcommand {
    @Parameters(
            arity = "0..*",
            paramLabel = "BRIEF_FILE",
            description = "One file for each run. With none, those of the batch that --name names.")
    private List<Path> files = new ArrayList<>();

    @Mixin
    private GroupFlags flags;

    @Option(
            names = "--retry-failed",
            description = "Try the failed briefs of the named batch again, with these options.")
    private boolean retryFailed;

    private final JobFlags options = GroupFlags.ofEachRun().without("brief-file");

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
        if (flags.name().isEmpty() && (files.isEmpty() || retryFailed)) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    retryFailed ? "--retry-failed needs a batch." : "There is no brief.",
                    retryFailed
                            ? "Name it: --name NAME"
                            : "Give one file for each run, or a batch to go on with: --name NAME");
        }
        JobDocument given = JobFlags.withoutBrief(options.document(invocation.source()));
        Path repository = invocation.directory().resolve(given.text(REPO).orElse(""));
        Groups groups = invocation.groups().in(repository);
        JobDocument budgets = budgetsOfEachRun(invocation, repository);
        GroupOptions.Builder group = files.isEmpty()
                ? groups.batch(
                        flags.name().orElseThrow(), given.without(REPO::equals).over(budgets))
                : ofFiles(
                        invocation,
                        flags.name()
                                .map(name -> budgets.over(groups.rulesOf(name, given)))
                                .orElse(JobDocument.EMPTY),
                        given);
        Outpost outpost = invocation.outpost();
        return new GroupCalls("batch", outpost::batch, outpost::detach, GroupResultJson::runs)
                .run(invocation, flags, group.retryFailed(retryFailed));
    }

    /** The flags are the whole batch's, so the user's settings are the way to change a run's own budget. */
    private static JobDocument budgetsOfEachRun(Invocation invocation, Path repository) {
        return SettingsFiles.read(invocation.outpost().host(), Checkout.around(repository))
                .usersValues(option -> option == TOKEN_BUDGET || option == COST_BUDGET);
    }

    /** The rules of an earlier call under the same name hold until a flag overrides them. */
    private GroupOptions.Builder ofFiles(Invocation invocation, JobDocument rules, JobDocument given) {
        Job job = invocation.announce(invocation.resolve(rules, given));
        GroupOptions.Builder group = GroupOptions.builder(job.options());
        files.forEach(file -> group.task(
                file.toString(),
                job.task().toBuilder()
                        .brief(options.briefIn(
                                invocation.source(),
                                invocation.directory().resolve(file).toString()))
                        .build()));
        return group;
    }
}
