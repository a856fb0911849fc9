package dev.outpost.cli.option;

import dev.outpost.job.Brief;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The brief and its values. */
public final class BriefOptions {
    @Parameters(arity = "0..1", paramLabel = "BRIEF", description = "What the agent should do.")
    private @Nullable String text;

    @Option(
            names = "--brief-file",
            paramLabel = "FILE|-",
            description = "Read the brief from a file or standard input.")
    private List<String> files = new ArrayList<>();

    @Mixin
    private BriefValues values;

    /** A shell command may do without a brief; a coding agent may not. */
    public Brief brief(boolean required) {
        if (files.size() > 1) {
            throw Mistakes.usage("There is more than one --brief-file.", "For many briefs, use: outpost batch");
        }
        return briefs(required).values().iterator().next();
    }

    static Brief read(String file) {
        return file.equals("-") ? Brief.read(System.in) : Brief.file(Path.of(file));
    }

    /** By the names of their files. */
    public Map<String, Brief> briefs(boolean required) {
        if (text != null && !files.isEmpty()) {
            throw Mistakes.usage("There is both a brief and a --brief-file.", "Give one of them.");
        }
        Map<String, Brief> briefs = new LinkedHashMap<>();
        files.forEach(file -> briefs.put(file, values.fill(read(file))));
        if (!briefs.isEmpty()) {
            return briefs;
        }
        if (text == null && required) {
            throw Mistakes.usage(
                    "There is no brief.", "Say what the agent should do: outpost run \"Fix the failing test\"");
        }
        return Map.of("", values.fill(text == null || (text.isBlank() && !required) ? Brief.none() : Brief.text(text)));
    }
}
