package dev.outpost.cli.command;

import dev.outpost.cli.option.JobFlags;
import dev.outpost.cli.output.Printable;
import dev.outpost.cli.output.RunSummary;
import dev.outpost.cli.output.Words;
import dev.outpost.document.JobDocument;
import dev.outpost.job.Job;
import dev.outpost.json.ResultJson;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.settings.JobResolver;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

/** Dispatches one job. */
@Command(description = "Hand a brief to an agent, and bring its commits back.")
public final class RunCommand extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "BRIEF", description = "What the agent should do.")
    private @Nullable String brief;

    @Option(
            names = "--job",
            paramLabel = "FILE|-",
            description = "Take the options from a job document. Flags override it.")
    private @Nullable String file;

    @Option(names = "--print-job", description = "Print the job document, with your settings in it, and run nothing.")
    private boolean printJob;

    @Option(names = "--detach", description = "Print the run's id and return. The run goes on without this terminal.")
    private boolean detach;

    private final JobFlags flags = JobFlags.forRun();

    @Override
    public void addOptions(CommandSpec command) {
        flags.addTo(command);
    }

    @Override
    public int run(Invocation invocation) {
        Host host = invocation.outpost().host();
        Job job =
                invocation.resolve(document(host, invocation.directory()), flags.document(invocation.source(), brief));
        refuseRemoteAsBrief(invocation, job);
        if (printJob) {
            ObjectNode document = new JobResolver(host).printable(job.document());
            invocation.terminal().result(() -> document, () -> Printable.escaped(document.toPrettyString()));
            return 0;
        }
        if (detach) {
            return detach(invocation, invocation.announce(job));
        }
        Result result = invocation.dispatch(invocation.announce(job));
        invocation.terminal().result(() -> ResultJson.of(result), () -> RunSummary.of(result, invocation.directory()));
        return 0;
    }

    /** Otherwise {@code --push origin} would pay an agent to work on the brief "origin". */
    private void refuseRemoteAsBrief(Invocation invocation, Job job) {
        if (brief != null
                && job.document().pushes()
                && invocation
                        .git(job.options().repository(), "remote")
                        .run()
                        .text()
                        .lines()
                        .anyMatch(brief::equals)) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "The brief is only the name of a remote.",
                    "To push there, write: --push=" + brief);
        }
    }

    private static int detach(Invocation invocation, Job job) {
        String id = invocation
                .finish("handing the run over", () -> invocation.outpost().detach(job))
                .id();
        Result run = invocation.runs().get(id);
        invocation.terminal().result(() -> ResultJson.of(run), run::id);
        invocation
                .terminal()
                .say(
                        run.status().hasEnded()
                                ? "The run has ended. See how: outpost show " + id
                                : "The run is " + Words.status(run)
                                        + ", and goes on without this terminal. Wait for it: outpost wait " + id);
        return 0;
    }

    private JobDocument document(Host host, Path directory) {
        if (file == null) {
            return JobDocument.EMPTY;
        }
        return file.equals("-")
                ? new JobResolver(host).document(System.in, directory)
                : new JobResolver(host).document(directory.resolve(file));
    }
}
