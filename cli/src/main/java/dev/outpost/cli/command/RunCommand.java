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
import dev.outpost.result.Status;
import dev.outpost.settings.JobResolver;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

/** Dispatches one job. */
@Command(
        description = "Hand a brief to an agent, and bring its commits back.",
        footer = {
            "# Fix something, and put the commits on your branch",
            "outpost run \"Fix the failing test, and commit\"",
            "# Land only work that passes your tests, and give the agent two more tries",
            "outpost run --brief-file task.md --verify 'mvn -q verify' --retries 2",
            "# Walk away, and review the work later",
            "outpost run --detach --review --name importer \"Make the importer accept empty files\"",
            "# Send it back",
            "outpost run --resume importer \"It needs a test\""
        })
public final class RunCommand extends Subcommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "BRIEF",
            description = "What the agent should do. Put -- before a brief that starts with a dash.")
    private @Nullable String brief;

    @Option(
            names = "--job",
            paramLabel = "FILE|-",
            description = "Read the options from a JSON job document. Flags override it.")
    private @Nullable String file;

    @Option(names = "--print-job", description = "Print the job as JSON, with your settings in it, and run nothing.")
    private boolean printJob;

    @Option(names = "--detach", description = "Run in the background: print the run's id and return.")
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
        Instant asked = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        if (detach) {
            return detach(invocation, invocation.announce(job), asked);
        }
        Result result = invocation.dispatch(invocation.announce(job));
        invocation.terminal().result(() -> ResultJson.of(result), () -> RunSummary.of(result, invocation.directory()));
        sayIfEarlier(invocation, result, asked);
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

    private static void sayIfEarlier(Invocation invocation, Result run, Instant asked) {
        if (run.startedAt().isBefore(asked)) {
            run.name()
                    .ifPresent(name -> invocation
                            .terminal()
                            .say("Nothing new was started: run " + run.id() + " already has the name '" + name
                                    + "'. To do the work again, choose another name."));
        }
    }

    private static int detach(Invocation invocation, Job job, Instant asked) {
        String id = invocation
                .finish("handing the run over", () -> invocation.outpost().detach(job))
                .id();
        Result run = invocation.runs().get(id);
        invocation.terminal().result(() -> ResultJson.of(run), run::id);
        sayIfEarlier(invocation, run, asked);
        invocation
                .terminal()
                .say(
                        run.status().hasEnded()
                                ? "The run has ended. See how: outpost show " + id
                                : (run.status() == Status.RUNNING
                                                ? "Running"
                                                : "The run is " + Words.status(run) + ", and will go on")
                                        + " in the background. Wait for it: outpost wait " + id);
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
