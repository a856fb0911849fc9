package dev.outpost.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.cli.option.RunArgument;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.DiffOptions;
import dev.outpost.run.Runs;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Prints a run's work as a patch. */
@Command(
        description = {"Print a run's work as a patch.", "For a held run, this is exactly what would land."},
        footer = {
            "outpost diff importer",
            "# Only what the agent changed since you sent the work back",
            "outpost diff importer --step"
        })
public final class DiffCommand extends Subcommand {
    @Mixin
    private RunArgument run;

    @Option(names = "--step", description = "Only what this run changed, without the work that it resumed.")
    private boolean step;

    @Option(names = "--chain", description = "Also what the runs that it resumes have landed already.")
    private boolean chain;

    @Option(names = "--stat", description = "One line for each file, in place of the patch.")
    private boolean stat;

    @Option(names = "--no-pager", description = "On a terminal, print it without your pager.")
    private boolean noPager;

    /** The patch goes through a file, so that it may be larger than the heap and a failure prints none of it. */
    @Override
    public int run(Invocation invocation) {
        if (step && chain) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT, "--step and --chain do not go together.", "Give one of them.");
        }
        DiffOptions options = DiffOptions.defaults()
                .withStat(stat)
                .withScope(step ? DiffOptions.Scope.STEP : chain ? DiffOptions.Scope.CHAIN : DiffOptions.Scope.WORK);
        Runs runs = invocation.runs();
        Result result = runs.get(run.name());
        String id = result.id();
        try (FileChannel file = FileChannel.open(
                Files.createTempFile("outpost-", ".patch"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE)) {
            runs.diff(id, options, Channels.newOutputStream(file));
            InputStream patch = Channels.newInputStream(file.position(0));
            if (json) {
                invocation.terminal().largeDocument(document -> {
                    document.writeStringProperty("id", id);
                    document.writeName(stat ? "stat" : "patch").writeString(new InputStreamReader(patch, UTF_8), -1);
                });
            } else if (file.size() == 0) {
                invocation
                        .terminal()
                        .say("Run " + id + " has changed nothing"
                                + (result.status().hasEnded() ? "." : " so far."));
            } else if (invocation.terminal().printsOnTerminal()) {
                new PatchViewer(invocation, result.repository()).show(patch, !noPager);
            } else {
                invocation.terminal().bytes(patch);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return 0;
    }
}
