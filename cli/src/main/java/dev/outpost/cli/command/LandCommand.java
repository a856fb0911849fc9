package dev.outpost.cli.command;

import static dev.outpost.document.Option.AUTO_COMMIT;
import static dev.outpost.document.Option.ENV;
import static dev.outpost.document.Option.ENV_FILE;
import static dev.outpost.document.Option.TIMEOUT;
import static dev.outpost.document.Option.VERIFY;

import dev.outpost.cli.option.GateFlags;
import dev.outpost.cli.option.JobFlags;
import dev.outpost.cli.option.RunOrGroupArgument;
import dev.outpost.cli.output.DeliverySummary;
import dev.outpost.run.LandOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** Lands the work that a run or a group kept. */
@Command(
        description = {
            "Merge a run's work into your branch, or that of a batch's held runs.",
            "The work must first pass its check, and the guards for secrets, protected files and size."
        },
        footer = {"outpost land importer", "# As one signed commit", "outpost land importer --squash --sign"})
public final class LandCommand extends Subcommand {
    @Mixin
    private RunOrGroupArgument run;

    @Option(
            names = "--into",
            paramLabel = "BRANCH",
            description = "Land on this branch. Default: the one that the run was meant for.")
    private @Nullable String into;

    @Option(names = "--squash", description = "Land the work as one commit.")
    private boolean squash;

    @Option(
            names = "--sign",
            negatable = true,
            description = "Sign the commits with your Git set-up. Default: as commit.gpgSign says.")
    private @Nullable Boolean sign;

    @Mixin
    private GateFlags gates;

    private final JobFlags flags = JobFlags.only(AUTO_COMMIT, VERIFY, ENV, ENV_FILE, TIMEOUT);

    @Override
    public void addOptions(CommandSpec command) {
        flags.addTo(command);
    }

    @Override
    public int run(Invocation invocation) {
        LandOptions options = options(invocation);
        return new Decision(
                        "finishing a landing that has begun",
                        (runs, progress) -> runs.land(run.name(), options.withListener(progress)),
                        DeliverySummary::landed,
                        (groups, progress) -> groups.land(run.name(), options.withListener(progress)))
                .run(invocation, run.name());
    }

    private LandOptions options(Invocation invocation) {
        LandOptions options = LandOptions.defaults()
                .withOverrides(flags.document(invocation.source()))
                .withNoVerify(gates.noVerify())
                .withForce(gates.force())
                .withSquash(squash);
        options = into == null ? options : options.withInto(into);
        return sign == null ? options : options.withSign(sign);
    }
}
