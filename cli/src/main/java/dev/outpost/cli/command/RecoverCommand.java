package dev.outpost.cli.command;

import dev.outpost.cli.option.RunArgument;
import dev.outpost.cli.output.Printable;
import dev.outpost.cli.output.Progress;
import dev.outpost.cli.output.RunSummary;
import dev.outpost.cli.output.RunTable;
import dev.outpost.cli.output.Terminal;
import dev.outpost.cli.output.Words;
import dev.outpost.io.Json;
import dev.outpost.io.Scripts;
import dev.outpost.job.Job;
import dev.outpost.json.GroupResultJson;
import dev.outpost.json.ResultJson;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Failure;
import dev.outpost.result.GroupResult;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.run.RecoveryReport;
import dev.outpost.run.Run;
import dev.outpost.run.Runs;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Ends runs whose owners could not. The record says where the sandbox is, so no settings file can stand in the way. */
@Command(
        description = "Save the work of a run whose process died, and remove its sandbox.",
        footer = {
            "outpost recover importer",
            "# After a reboot: save all work, and carry on with it",
            "outpost recover --all --resume"
        })
public final class RecoverCommand extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "RUN", description = RunArgument.HELP)
    private @Nullable String run;

    @Option(names = "--all", description = "Recover every run whose process died.")
    private boolean all;

    @Option(
            names = "--resume",
            description = "Then carry on with the work in the background, and wait for it. Ctrl-C ends only the wait.")
    private boolean resume;

    @Option(names = "--detach", description = "With --resume, do not wait.")
    private boolean detach;

    @Override
    public boolean mentionsAbandonedRuns() {
        return false;
    }

    @Override
    public int run(Invocation invocation) {
        if (all == (run != null) || (detach && !resume)) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    all == (run != null) ? "Give either a run or --all." : "--detach goes only with --resume.",
                    "After a reboot: outpost recover --all --resume");
        }
        return run == null ? recoverAll(invocation) : recover(invocation, run);
    }

    private int recoverAll(Invocation invocation) {
        RecoveryReport report = invocation.finish(
                "finishing the present recovery", () -> invocation.outpost().recoverAll(resume));
        Terminal terminal = invocation.terminal();
        ObjectNode document = Json.object().set("recovered", ResultJson.of(report.recovered()));
        ObjectNode failures = document.putObject("failures");
        report.failures().forEach((name, failure) -> {
            failures.set(name, ResultJson.error(failure));
            terminal.say(Printable.line(name) + ": " + failure.message() + " "
                    + failure.advice().forCommandLine());
        });
        int status = report.failures().values().stream()
                .mapToInt(failure -> failure.code().exitStatus())
                .findFirst()
                .orElse(0);
        if (report.resumed().isEmpty() && report.groups().isEmpty()) {
            terminal.result(
                    () -> document,
                    () -> !report.recovered().isEmpty()
                            ? RunTable.of(report.recovered()) + "\nRecovered "
                                    + Words.count(report.recovered().size(), "run") + "."
                                    + (resume ? "" : " To carry on: outpost recover --all --resume")
                            : status == 0
                                    ? "Nothing is left to " + (resume ? "recover or to resume." : "recover.")
                                    : "");
            return status;
        }
        terminal.say("Recovered " + Words.count(report.recovered().size(), "run") + ".");
        int ended = carryOn(invocation, report.resumed(), report.groups(), document);
        return status == 0 ? ended : status;
    }

    private int carryOn(Invocation invocation, List<Run> runs, List<GroupResult> groups, ObjectNode document) {
        String names = Stream.concat(runs.stream().map(Run::id), groups.stream().map(GroupResult::name))
                .map(Scripts::quote)
                .collect(Collectors.joining(" "));
        if (detach) {
            ArrayNode resumed = document.putArray("resumed");
            runs.forEach(each -> resumed.add(ResultJson.of(invocation.runs().get(each.id()))));
            groups.forEach(group -> resumed.add(GroupResultJson.of(group)));
            invocation
                    .terminal()
                    .result(
                            () -> document,
                            () -> "The work goes on in the background. Wait for it: outpost wait " + names);
            return 0;
        }
        invocation.terminal().say("Carrying on with " + names + ". That goes on if you close this terminal.");
        Awaited awaited = new Awaited(invocation);
        runs.forEach(awaited::add);
        groups.forEach(awaited::add);
        return awaited.await(Optional.empty(), resumed -> document.set("resumed", resumed));
    }

    private int recover(Invocation invocation, String name) {
        Runs runs = invocation.runs();
        Result before = runs.get(name);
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
        if (resume && !Set.of(Status.SUCCEEDED, Status.HELD, Status.DISCARDED).contains(result.status())) {
            Run next = invocation
                    .outpost()
                    .detach(Job.builder().resume(result.id()).build());
            return carryOn(
                    invocation,
                    List.of(next),
                    List.of(),
                    Json.object().set("recovered", ResultJson.of(List.of(result))));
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
