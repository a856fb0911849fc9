package dev.outpost.cli.command;

import dev.outpost.cli.option.RunOrGroupArgument;
import dev.outpost.cli.output.ReportSummary;
import dev.outpost.io.Json;
import dev.outpost.io.Scripts;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.GroupResult;
import dev.outpost.result.OutpostException;
import dev.outpost.run.RunReport;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Shows one run or one group. It succeeds whatever became of that. */
@Command(
        description = "Show a run's brief, checks and cost, or how a batch or a speculation stands.",
        footer = {"outpost show last", "outpost show importer --markdown"})
public final class ShowCommand extends Subcommand {
    @Mixin
    private RunOrGroupArgument run;

    @Option(names = "--markdown", description = "Print the text of a pull request for the run's work.")
    private boolean markdown;

    @Override
    public int run(Invocation invocation) {
        Optional<GroupResult> group = invocation.group(run.name());
        if (group.isPresent() && markdown) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "A pull request is for one run.",
                    "Give one of the ids from: outpost show " + Scripts.quote(run.name()));
        }
        if (group.isPresent()) {
            invocation.show(group.get());
            return 0;
        }
        RunReport report = invocation.runs().report(run.name());
        if (markdown) {
            invocation
                    .terminal()
                    .result(
                            () -> Json.object()
                                    .put("id", report.run().id())
                                    .put("title", report.title())
                                    .put("markdown", report.markdown()),
                            () -> report.markdown().stripTrailing());
        } else {
            invocation
                    .terminal()
                    .result(
                            () -> ReportSummary.json(report),
                            () -> ReportSummary.text(report, invocation.runs(), invocation.directory()));
        }
        return 0;
    }
}
