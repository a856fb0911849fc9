package dev.outpost.cli.option;

import dev.outpost.job.GroupOptions;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that a speculation and a batch share. Here the name and the budgets are the whole group's. */
public final class GroupFlags {
    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "Name the work. Using the name again continues it. Default: a new name.")
    private @Nullable String name;

    @Option(names = "--detach", description = "Run in the background: print the name and return.")
    private boolean detach;

    @Option(names = "--parallel", paramLabel = "N", description = "How many agents work at once. Default: 4")
    private @Nullable Integer parallel;

    @Option(names = "--token-budget", paramLabel = "N", description = "The most tokens for all runs together.")
    private @Nullable Long tokenBudget;

    @Option(names = "--cost-budget", paramLabel = "USD", description = "The most that all runs together may cost.")
    private @Nullable Double costBudget;

    /** The job's flags that these leave. */
    public static JobFlags ofEachRun() {
        return JobFlags.forRun().without("name", "token-budget", "cost-budget");
    }

    public Optional<String> name() {
        return Optional.ofNullable(name);
    }

    public boolean detaches() {
        return detach;
    }

    public void applyTo(GroupOptions.Builder group) {
        Optional.ofNullable(parallel).ifPresent(group::parallel);
        Optional.ofNullable(tokenBudget).ifPresent(group::tokenBudget);
        Optional.ofNullable(costBudget).ifPresent(group::costBudget);
    }
}
