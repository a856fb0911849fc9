package dev.outpost.agent.driver;

import dev.outpost.provider.Host;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What an agent may know before its sandbox exists. */
public interface AgentContext {
    /** A variable that is set and not blank: the job's own if it has one, else the host's. */
    Optional<String> variable(String name);

    /** The names of the job's variables and the host's. */
    Set<String> variableNames();

    /** The host without the job's variables, which must not decide what runs there or where a refresh token goes. */
    Host host();

    /** The user's home directory on the host. */
    Path hostHome();

    /** True on the local provider, where the agent has the user's own home and settings, and must not change them. */
    boolean onHost();

    default List<McpServer> mcpServers() {
        return List.of();
    }
}
