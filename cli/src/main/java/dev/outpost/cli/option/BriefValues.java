package dev.outpost.cli.option;

import dev.outpost.job.Brief;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** How to read a brief: the values for its placeholders, and whether it is a slash command. */
public final class BriefValues {
    @Option(names = "--value", paramLabel = "NAME=TEXT", description = "Replace {{NAME}} in the brief. Repeatable.")
    private List<String> values = new ArrayList<>();

    @Option(names = "--slash-command", description = "The brief is one of the repository's commands, like /fix 12.")
    private boolean slashCommand;

    public Brief fill(Brief brief) {
        Map<String, String> byName = new HashMap<>();
        for (String value : values) {
            String[] parts = value.split("=", 2);
            if (parts.length < 2 || !parts[0].matches("[A-Za-z_][A-Za-z0-9_]*")) {
                throw Mistakes.usage("A --value is not NAME=TEXT.", "Use letters, digits and underscores in the name.");
            }
            byName.put(parts[0], parts[1]);
        }
        Brief filled = brief.with(byName);
        return slashCommand ? filled.asSlashCommand() : filled;
    }
}
