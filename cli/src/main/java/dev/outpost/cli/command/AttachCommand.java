package dev.outpost.cli.command;

import static dev.outpost.document.Option.AUTO_COMMIT;
import static dev.outpost.document.Option.COMMAND;
import static dev.outpost.document.Option.REVIEW;
import static dev.outpost.document.Option.TIMEOUT;
import static java.util.Objects.requireNonNull;

import dev.outpost.cli.option.JobFlags;
import dev.outpost.cli.output.AttachedProgress;
import dev.outpost.cli.output.RunSummary;
import dev.outpost.document.JobDocument;
import dev.outpost.job.Attachment;
import dev.outpost.job.Job;
import dev.outpost.job.SandboxOptions;
import dev.outpost.json.ResultJson;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Hands the terminal to an agent or a shell in a new sandbox, or to a shell in a live run's. */
@Command(
        description = "Work in a sandbox yourself, with the agent's own interface or a shell.",
        footer = {
            "# Talk to the agent in a new sandbox",
            "outpost attach",
            "# Open a shell in a new sandbox",
            "outpost attach --shell",
            "# Open a shell beside the agent of a running run",
            "outpost attach importer"
        })
public final class AttachCommand extends Subcommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "RUN",
            description = "Open a shell in this live run's sandbox, not a new one.")
    private @Nullable String run;

    @Option(names = "--shell", description = "Open a shell instead of the agent.")
    private boolean shell;

    private final JobFlags flags = JobFlags.all()
            .without("schema", "repairs", "passes", "until", "name", "notify")
            .without("on-limit", "fallback", "token-budget", "cost-budget", "price");

    @Spec
    private @Nullable CommandSpec spec;

    @Override
    public void addOptions(CommandSpec command) {
        flags.addTo(command);
    }

    @Override
    public List<String> refusedFlags() {
        return List.of("--json", "--idle-timeout", "--retries");
    }

    @Override
    public int run(Invocation invocation) {
        String live = run;
        if (live != null) {
            refuse(
                    flag -> !flag.equals("--shell"),
                    "RUN, which opens a shell in a sandbox that exists. A first message goes in --brief");
            if (invocation.runs().get(live).status() == Status.RUNNING) {
                invocation
                        .terminal()
                        .say(
                                "What you change in this shell becomes part of the run's work. Type exit to leave: the run goes on.");
            }
            return invocation.finish("ending the shell", () -> invocation.runs().attach(live));
        }
        refuse("--idle-timeout"::equals, "attach, which waits for you");
        refuse("--retries"::equals, "attach, in which you mend the work yourself");
        JobDocument given = flags.document(invocation.source());
        if (shell) {
            refuse(
                    flag -> flag.matches("--(agent|model|base-url|auth|command|acp|brief|brief-file|value)"),
                    "--shell, which starts no agent");
        } else if (given.has(COMMAND)) {
            refuse(flag -> flag.matches("--(brief|brief-file|value)"), "--command, whose input is the terminal");
        }
        Job job = invocation.announce(invocation.resolve(given));
        Attachment attachment = shell
                ? Attachment.shell()
                : Attachment.of(job.task().agent(), job.task().brief());
        attachment = job.task()
                .verify()
                .map(attachment::withVerify)
                .orElse(attachment)
                .withAutoCommit(job.document().flag(AUTO_COMMIT));
        // A timeout in the settings or in a resumed job is meant for agents that work alone.
        Attachment limited = given.has(TIMEOUT) ? attachment.withTimeout(given.time(TIMEOUT)) : attachment;
        Result result;
        try (AttachedProgress progress =
                new AttachedProgress(invocation.terminal(), id -> howToLeave(job.document(), id))) {
            SandboxOptions sandbox =
                    job.options().toBuilder().listener(progress).build();
            result = invocation.finish(
                    "saving the work", () -> invocation.outpost().attach(sandbox, limited));
        } catch (OutpostException e) {
            int status = e.attachedStatus().orElseThrow(() -> e);
            invocation.terminal().failure(e);
            return status;
        }
        invocation.terminal().result(() -> ResultJson.of(result), () -> RunSummary.of(result, invocation.directory()));
        return 0;
    }

    private String howToLeave(JobDocument job, String id) {
        String deliver =
                job.flag(REVIEW) ? "hold the work for review" : job.pushes() ? "push the work" : "land the work";
        return "To leave and " + deliver + ": " + (shell ? "exit 0" : "quit the program as usual") + ".\n"
                + "To leave without that, and keep the work for later: "
                + (shell ? "exit 1." : "close this terminal, or in another type outpost cancel " + id);
    }

    private void refuse(Predicate<String> useless, String with) {
        requireNonNull(spec).commandLine().getParseResult().matchedOptions().stream()
                .map(OptionSpec::longestName)
                .filter(useless)
                .findFirst()
                .ifPresent(flag -> {
                    throw new OutpostException(
                            ErrorCode.INVALID_INPUT,
                            flag + " does not go with " + with + ".",
                            "Remove one or the other.");
                });
    }
}
