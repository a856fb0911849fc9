package dev.outpost.agent;

import java.util.ServiceLoader;

/** Makes an agent from its name. Found through {@link ServiceLoader}, so it must be light to load. */
public interface AgentFactory {
    /** What the user gives to {@code --agent}. */
    String name();

    Agent create(AgentSettings settings);
}
