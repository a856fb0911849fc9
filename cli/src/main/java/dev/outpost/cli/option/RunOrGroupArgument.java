package dev.outpost.cli.option;

import picocli.CommandLine.Parameters;

/** Which recorded run, batch or speculation a command is about. */
public final class RunOrGroupArgument {
    @Parameters(
            index = "0",
            paramLabel = "RUN",
            description = RunArgument.HELP + " Or the name of a batch or a speculation.")
    private String name = "";

    public String name() {
        return name;
    }
}
