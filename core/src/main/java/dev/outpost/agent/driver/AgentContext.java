package dev.outpost.agent.driver;

import java.nio.file.Path;
import java.util.Optional;

/** What an agent may know before its sandbox exists. */
public interface AgentContext {
    /** A variable that is set and not blank: the job's own if it has one, else the host's. */
    Optional<String> variable(String name);

    /** The user's home directory on the host. */
    Path hostHome();

    /** True on the local provider, where the agent has the user's own home and settings, and must not change them. */
    boolean onHost();
}
