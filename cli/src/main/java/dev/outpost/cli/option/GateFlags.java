package dev.outpost.cli.option;

import picocli.CommandLine.Option;

/** How the user overrides a gate when they land or push a run. */
public final class GateFlags {
    @Option(names = "--no-verify", description = "Skip the run's check.")
    private boolean noVerify;

    @Option(
            names = "--force",
            description =
                    "Accept work that was stopped for a secret, a protected file or its size. This never overwrites a change of yours.")
    private boolean force;

    public boolean noVerify() {
        return noVerify;
    }

    public boolean force() {
        return force;
    }
}
