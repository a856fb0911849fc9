package dev.outpost.cli.command;

import dev.outpost.cli.option.RunArgument;
import dev.outpost.cli.output.RunJson;
import dev.outpost.cli.output.RunSummary;
import dev.outpost.result.Result;
import dev.outpost.run.LandOptions;
import dev.outpost.run.Runs;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Lands the work that a run kept. */
@Command(description = "Merge the work that a run kept.")
public final class LandCommand extends Subcommand {
    @Mixin
    private RunArgument run;

    @Option(names = "--auto-commit", description = "First commit what the agent left uncommitted.")
    private boolean autoCommit;

    @Option(names = "--no-verify", description = "Land work that has not passed the run's check.")
    private boolean noVerify;

    @Option(names = "--force", description = "Land work that holds a secret or changes a protected file.")
    private boolean force;

    @Override
    public int run(Invocation invocation) {
        Runs runs = invocation.runs();
        Result result = invocation.finish(
                "finishing a landing that has begun",
                () -> runs.land(
                        run.name(),
                        LandOptions.defaults()
                                .withAutoCommit(autoCommit)
                                .withNoVerify(noVerify)
                                .withForce(force)));
        invocation.terminal().result(() -> RunJson.of(result), () -> RunSummary.landed(result));
        return 0;
    }
}
