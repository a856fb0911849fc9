package dev.outpost.cli.option;

import picocli.CommandLine.Option;

/** How the user overrides a gate when they land or push a run. */
public final class GateFlags {
    @Option(names = "--no-verify", description = "Skip the run's check.")
    private boolean noVerify;

    @Option(names = "--force", description = "Take work that a guard has stopped. It overwrites nothing.")
    private boolean force;

    public boolean noVerify() {
        return noVerify;
    }

    public boolean force() {
        return force;
    }
}
