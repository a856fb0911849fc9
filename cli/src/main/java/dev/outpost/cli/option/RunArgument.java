package dev.outpost.cli.option;

import picocli.CommandLine.Parameters;

/** Which recorded run a command is about. */
public final class RunArgument {
    public static final String HELP = "A run: its id or the start of that, its name, its branch, or the word last.";

    @Parameters(index = "0", paramLabel = "RUN", description = HELP)
    private String name = "";

    public String name() {
        return name;
    }
}
