package dev.outpost.cli.option;

import dev.outpost.job.Brief;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The brief of an attached agent. It has a flag, because the command's argument is a run. */
public final class FirstMessageOptions {
    @Option(names = "--brief", paramLabel = "TEXT", description = "The agent's first message.")
    private @Nullable String text;

    @Option(names = "--brief-file", paramLabel = "FILE", description = "Read that message from a file.")
    private @Nullable String file;

    @Mixin
    private BriefValues values;

    public Brief brief() {
        if (text != null && file != null) {
            throw Mistakes.usage("There is both a --brief and a --brief-file.", "Give one of them.");
        }
        if (file != null) {
            return values.fill(BriefOptions.read(file));
        }
        return values.fill(text == null || text.isBlank() ? Brief.none() : Brief.text(text));
    }
}
