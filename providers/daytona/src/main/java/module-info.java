/** Runs sandboxes in Daytona. */
module dev.outpost.daytona {
    requires transitive dev.outpost;
    requires transitive dev.outpost.hosted;

    exports dev.outpost.daytona;

    provides dev.outpost.provider.SandboxProviderFactory with
            dev.outpost.daytona.DaytonaProviderFactory;
}
