package dev.outpost.cli.command;

import dev.outpost.Outpost;
import dev.outpost.cli.option.JobFlags;
import dev.outpost.run.CallerAccess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The flags of a command that serves other programs: where they may work, and what their jobs start from. */
final class CallerFlags {
    @Option(
            names = "--repo",
            paramLabel = "DIR",
            description = "A repository to work in. Repeatable. Default: the current one.")
    private List<Path> repositories = new ArrayList<>();

    private final JobFlags defaults = JobFlags.forSetting();

    void addTo(CommandSpec command) {
        defaults.addTo(command);
    }

    CallerAccess access(Outpost outpost, Invocation invocation) {
        List<Path> directories = repositories.isEmpty()
                ? List.of(invocation.directory())
                : repositories.stream().map(invocation.directory()::resolve).toList();
        return outpost.callerAccess(directories, JobFlags.job(defaults.document(invocation.source())));
    }
}
