package dev.outpost.cli.command;

import static dev.outpost.document.Option.ENV;
import static dev.outpost.document.Option.ENV_FILE;
import static dev.outpost.document.Option.FORGE;
import static dev.outpost.document.Option.PR;
import static dev.outpost.document.Option.PR_BASE;
import static dev.outpost.document.Option.TIMEOUT;
import static dev.outpost.document.Option.VERIFY;

import dev.outpost.cli.option.GateFlags;
import dev.outpost.cli.option.JobFlags;
import dev.outpost.cli.option.RunOrGroupArgument;
import dev.outpost.cli.output.DeliverySummary;
import dev.outpost.run.PushOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** Pushes the work that a run or a group kept. */
@Command(
        description = {
            "Push a run's work to a remote, and with --pr open a pull request.",
            "For a batch, it pushes each held run. Pushing again updates the same pull request."
        },
        footer = "outpost push importer --pr")
public final class PushCommand extends Subcommand {
    @Mixin
    private RunOrGroupArgument run;

    @Option(
            names = "--remote",
            paramLabel = "NAME",
            description = "The remote. Default: where the work went before, or where Git would push.")
    private @Nullable String remote;

    @Option(
            names = "--to",
            paramLabel = "BRANCH",
            description = "The branch on the remote. Default: the same as before, or the run's own.")
    private @Nullable String branch;

    @Mixin
    private GateFlags gates;

    private final JobFlags flags = JobFlags.only(PR, PR_BASE, FORGE, VERIFY, ENV, ENV_FILE, TIMEOUT);

    @Override
    public void addOptions(CommandSpec command) {
        flags.addTo(command);
    }

    @Override
    public int run(Invocation invocation) {
        PushOptions options = options(invocation);
        return new Decision(
                        "recording how far the push got",
                        (runs, progress) -> runs.push(run.name(), options.withListener(progress)),
                        DeliverySummary::pushed,
                        (groups, progress) -> groups.push(run.name(), options.withListener(progress)))
                .run(invocation, run.name());
    }

    private PushOptions options(Invocation invocation) {
        PushOptions options = PushOptions.defaults()
                .with(flags.document(invocation.source()))
                .withNoVerify(gates.noVerify())
                .withForce(gates.force());
        options = remote == null ? options : options.withRemote(remote);
        return branch == null ? options : options.withBranch(branch);
    }
}
