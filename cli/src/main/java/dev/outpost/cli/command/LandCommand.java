package dev.outpost.cli.command;

import static dev.outpost.document.Option.AUTO_COMMIT;
import static dev.outpost.document.Option.ENV;
import static dev.outpost.document.Option.ENV_FILE;
import static dev.outpost.document.Option.TIMEOUT;
import static dev.outpost.document.Option.VERIFY;

import dev.outpost.cli.option.JobFlags;
import dev.outpost.cli.option.RunArgument;
import dev.outpost.cli.output.Progress;
import dev.outpost.cli.output.RunSummary;
import dev.outpost.json.ResultJson;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.LandOptions;
import dev.outpost.run.Runs;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** Lands the work that a run kept. */
@Command(description = "Merge the work that a run kept, once it has passed the run's check.")
public final class LandCommand extends Subcommand {
    @Mixin
    private RunArgument run;

    @Option(names = "--no-verify", description = "Land the work without running its check.")
    private boolean noVerify;

    @Option(names = "--force", description = "Land work that holds a secret or changes a protected file.")
    private boolean force;

    private final JobFlags flags = JobFlags.only(AUTO_COMMIT, VERIFY, ENV, ENV_FILE, TIMEOUT);

    @Override
    public void addOptions(CommandSpec command) {
        flags.addTo(command);
    }

    @Override
    public int run(Invocation invocation) {
        Runs runs = invocation.runs();
        LandOptions options = LandOptions.defaults()
                .withOverrides(flags.document(invocation.source()))
                .withNoVerify(noVerify)
                .withForce(force);
        Result result;
        try (Progress progress = Progress.on(invocation.terminal())) {
            result = invocation.finish(
                    "finishing a landing that has begun", () -> runs.land(run.name(), options.withListener(progress)));
        } catch (OutpostException e) {
            // The run's summary would only hide the reason.
            invocation.terminal().result(() -> ResultJson.of(e), () -> "");
            throw e;
        }
        invocation.terminal().result(() -> ResultJson.of(result), () -> RunSummary.landed(result));
        return 0;
    }
}
