package dev.outpost.hosted;

import dev.outpost.provider.SandboxSpec;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The user's account with one vendor, with its credential read. */
public interface Account {
    Service service();

    /** A sandbox that exists, and the end of the lifetime that it was made with. */
    record Found(Machine machine, Instant deadline) {}

    /** Sends the request that creates it, once. Before sending, it refuses a rule that the vendor's API cannot express. */
    Reply create(SandboxSpec spec, Instant deadline);

    /** Whether a sandbox has this name, in whatever state. */
    boolean exists(String name);

    /** Waits until a new sandbox runs, and fails unless it has the egress rule that was asked for. */
    Machine awaitCreated(SandboxSpec spec);

    /** The sandbox, started again if it stopped with its disk. Empty if it is known to be gone. */
    Optional<Found> find(String name);

    /** One that is gone is no failure. */
    void delete(String name);

    /** The names of all the sandboxes that Outpost made and that still exist. */
    List<String> list();
}
