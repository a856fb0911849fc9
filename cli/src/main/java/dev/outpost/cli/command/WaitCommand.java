package dev.outpost.cli.command;

import dev.outpost.io.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Waits for runs and groups that other processes own. */
@Command(
        description = "Wait for runs, batches or speculations, and exit with their status.",
        footer = "outpost wait importer backlog --timeout 2h")
public final class WaitCommand extends Subcommand {
    @Parameters(arity = "1..*", paramLabel = "RUN", description = "A run, or the name of a batch or a speculation.")
    private List<String> names = new ArrayList<>();

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            description = "Give up after this long, with status 124. It cancels nothing.")
    private @Nullable String timeout;

    @Override
    public int run(Invocation invocation) {
        Optional<Duration> limit = Optional.ofNullable(timeout).map(Durations::parse);
        Awaited awaited = new Awaited(invocation);
        for (String name : names) {
            invocation
                    .group(name)
                    .ifPresentOrElse(
                            awaited::add, () -> awaited.add(invocation.runs().join(name)));
        }
        return awaited.await(limit, UnaryOperator.identity());
    }
}
