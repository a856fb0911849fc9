package dev.outpost.sandbox;

import dev.outpost.io.Cancellation;
import dev.outpost.provider.Lease;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.state.SandboxState;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Guest;
import java.util.Optional;

/** Something that is recorded, started and released with a sandbox. Its methods are in the order in which they are called. */
public interface Resource {
    /** Adds what another process must know to make this sandbox again, or to remove it. */
    default SandboxState describe(SandboxState sandbox) {
        return sandbox;
    }

    /** The sandbox is recorded, and does not exist yet. What it needs can be made in helpers. */
    default void prepare(OwnedRun run, Helpers helpers, Cancellation cancellation) {}

    default void request(SandboxSpec.Builder spec) {}

    /** Every command goes through the lease that this returns. */
    default Lease wrap(Lease lease) {
        return lease;
    }

    /** The sandbox exists, and its files are about to be checked out. This may begin in the background what {@link #start} needs. */
    default void acquired(Guest guest) {}

    /** The files are checked out, and nothing untrusted has run yet. */
    default void start(OwnedRun run, Guest guest) {}

    /** The setup steps and any bootstrap are over. It is called before each turn and each check. */
    default void setupEnded(Guest guest) {}

    /** This agent is about to work. Returns what the user should be told. */
    default Optional<String> admit(OwnedRun run, PreparedAgent agent, Guest guest) {
        return Optional.empty();
    }

    /** A turn has failed in a sandbox that stays open. */
    default void turnFailed() {}

    /** No command of the user's or the agent's follows. It may be called twice. */
    default void stop() {}

    /** Whether {@link #save} needs the sandbox, which then stays until the run's outcome is known. */
    default boolean savesAtTheEnd() {
        return false;
    }

    /** The run has succeeded, and nothing is running in the sandbox. */
    default void save(Guest guest) {}
}
