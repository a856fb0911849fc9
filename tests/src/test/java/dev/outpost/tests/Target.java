package dev.outpost.tests;

import dev.outpost.provider.SandboxProvider;
import java.util.List;

/** A provider on which a scenario runs. */
interface Target {
    SandboxProvider provider();

    /** The command line's way to choose it. */
    List<String> flags();

    /** The host program that it calls to make, enter and remove a sandbox, for a {@link Tripwire}. */
    String client();
}
