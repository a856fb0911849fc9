package dev.outpost.cli.command;

import dev.outpost.cli.option.RunArgument;
import dev.outpost.cli.output.Progress;
import dev.outpost.cli.output.RunSummary;
import dev.outpost.json.ResultJson;
import dev.outpost.result.Failure;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.Runs;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Ends a run whose owner could not. The record says where the sandbox is, so no settings file can stand in the way. */
@Command(description = "Save an abandoned run's work, and remove its sandbox.")
public final class RecoverCommand extends Subcommand {
    @Mixin
    private RunArgument run;

    @Override
    public boolean mentionsAbandonedRuns() {
        return false;
    }

    @Override
    public int run(Invocation invocation) {
        Runs runs = invocation.runs();
        Result before = runs.get(run.name());
        invocation.signals().worksOn(before.id());
        Result result;
        try (Progress progress = Progress.on(invocation.terminal())) {
            result = invocation.finish("finishing the recovery", () -> runs.recover(before.id(), progress));
        }
        if (before.error().isEmpty() && result.error().isPresent()) {
            // The landing that was under way has stopped, as it would have for the run's own process.
            Failure stop = result.error().get();
            throw new OutpostException(stop.code(), stop.message(), stop.remedy()).withResult(result);
        }
        String outcome = before.needsRecovery()
                ? "Recovered: the agent is stopped and the sandbox is removed."
                : "This run needs no recovery.";
        invocation
                .terminal()
                .result(
                        () -> ResultJson.of(result),
                        () -> outcome + "\n\n" + RunSummary.recovered(result, invocation.directory()));
        return 0;
    }
}
