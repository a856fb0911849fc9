package dev.outpost.agent;

import dev.outpost.result.OutpostException;

/** A coding CLI or a shell command, with the way to read its output. An immutable value that many runs share. */
public interface Agent {
    /** What records and messages call it. A run keeps one conversation for each name. */
    String name();

    /** What tells it from others of its name, such as its model, for labels and for resuming a group. It holds no secret. */
    default String identity() {
        return name();
    }

    /**
     * Settles on a credential and on what the sandbox needs. Called on the host before anything is allocated.
     *
     * @throws OutpostException when there is no credential or the agent's options do not fit
     */
    AgentDriver prepare(AgentContext context);
}
