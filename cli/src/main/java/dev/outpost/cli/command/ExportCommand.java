package dev.outpost.cli.command;

import dev.outpost.cli.option.RunArgument;
import dev.outpost.io.Json;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.run.Runs;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

/** Writes a run's work as Git bundles. */
@Command(description = "Write a run's work as a Git bundle.", footer = "outpost export importer -o importer.bundle")
public final class ExportCommand extends Subcommand {
    @Mixin
    private RunArgument run;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "A new file. Default: outpost-ID.bundle")
    private @Nullable Path output;

    @Option(names = "--force", description = "Export the work even if it holds a secret.")
    private boolean force;

    @Override
    public int run(Invocation invocation) {
        if (Path.of("-").equals(output)) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "A run may need several bundles, so they cannot go to standard output.",
                    "Name a file: -o work.bundle");
        }
        Runs runs = invocation.runs();
        String id = runs.get(run.name()).id();
        Path bundle = invocation.directory().resolve(output == null ? Path.of("outpost-" + id + ".bundle") : output);
        List<Path> files = invocation.finish(
                "finishing the bundle", () -> force ? runs.exportWithSecrets(id, bundle) : runs.export(id, bundle));
        ObjectNode document = Json.object().put("id", id);
        files.stream().map(Path::toString).forEach(document.putArray("files")::add);
        invocation
                .terminal()
                .result(() -> document, () -> files.stream().map(Path::toString).collect(Collectors.joining("\n")));
        return 0;
    }
}
