package dev.outpost.cli.command;

import dev.outpost.cli.option.JobFlags;
import dev.outpost.cli.output.RunSummary;
import dev.outpost.document.JobDocument;
import dev.outpost.document.Option;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Scripts;
import dev.outpost.job.Job;
import dev.outpost.json.ResultJson;
import dev.outpost.provider.Host;
import dev.outpost.provider.Placement;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.settings.JobResolver;
import dev.outpost.settings.SettingsFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/** Makes a scratch repository with a broken link and dispatches to it. The repository stays, to be looked at. */
@Command(
        description = {
            "Try a real run on a scratch repository, with a scripted agent.",
            "The repository is made under TMPDIR, and stays there. Add --agent to use a real agent."
        },
        footer = {
            "# With no account and no container engine",
            "outpost demo --sandbox local",
            "# Several runs to review in a browser",
            "outpost demo --serve"
        })
public final class DemoCommand extends Subcommand {
    private static final String BRIEF = "A link in README.md is broken. Fix it, and commit the change.";

    @CommandLine.Option(
            names = "--serve",
            description = "Fill the repository with runs of scripted agents, and show them in a browser.")
    private boolean serve;

    private final JobFlags flags = JobFlags.forSetting();

    @Override
    public void addOptions(CommandSpec command) {
        flags.addTo(command);
    }

    @Override
    public int run(Invocation invocation) {
        Host host = invocation.outpost().host();
        JobDocument given = flags.document(invocation.source());
        if (serve) {
            Serving.requireInstalled();
            Path top = scratchDirectory(parent(host, Placement.MOUNTED, System.getProperty("os.name")));
            new ServedDemo(invocation, top, given).serve();
            return 0;
        }
        if (given.options().stream().noneMatch(option -> option.goesWith(Option.AGENT) || option.isAgentSetting())) {
            given = given.with(Option.COMMAND, Scripts.load(DemoCommand.class, "fix-link.sh"));
        }
        Job job = JobFlags.job(new JobResolver(host)
                .withSettings(SettingsFiles.read(host, Optional.empty()), given.with(Option.BRIEF, BRIEF)));
        Path repository = scratchDirectory(parent(
                host, job.options().sandboxProvider().capabilities().placement(), System.getProperty("os.name")));
        Result result;
        try {
            DemoRepository.fill(repository, invocation);
            invocation.terminal().say("Made a scratch repository in " + repository + "\nBrief: " + BRIEF);
            result = invocation.dispatch(job.toBuilder().repository(repository).build());
        } catch (OutpostException e) {
            if (e.result().isEmpty()) {
                FileTrees.delete(repository);
            }
            throw e;
        }
        invocation
                .terminal()
                .result(
                        () -> ResultJson.of(result),
                        () -> RunSummary.of(result, invocation.directory())
                                + "\n\nNext, in a repository of yours: outpost doctor, then outpost run \"...\"");
        return 0;
    }

    /** Outside Linux an engine runs in a VM, and Colima's shares only the home. So there a mounted demo goes beside the workspaces. */
    static Path parent(Host host, Placement placement, String system) {
        return placement == Placement.MOUNTED && !system.equals("Linux")
                ? FileTrees.createPrivate(host.stateDirectory())
                : Path.of(host.variable("TMPDIR").orElse("/tmp"));
    }

    private static Path scratchDirectory(Path parent) {
        try {
            return Files.createTempDirectory(parent, "outpost-demo-").toRealPath();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
