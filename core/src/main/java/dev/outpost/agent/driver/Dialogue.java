package dev.outpost.agent.driver;

import java.util.List;

/** Speaks one agent's protocol for one turn. Outpost calls one method at a time. */
public interface Dialogue {
    /** The program and its arguments. No secret and no brief belongs here. */
    List<String> command();

    /** The process has started: send it the brief. */
    void begin();

    /** One line of standard output, without its end. A line over 8 MB arrives as its first 8 MB. */
    void line(String line);

    /**
     * Passes a message to the running agent, if its driver {@linkplain AgentDriver#steers steers}. The turn should not
     * succeed while the agent still has it queued.
     */
    default void steer(SteeringMessage message) {}

    /**
     * Passes a message of Outpost's to an agent that {@linkplain Turn#waitsFor waits for background work}, without stopping
     * that work.
     *
     * @return false if the agent cannot take a message now
     */
    default boolean remind(String text) {
        return false;
    }

    /**
     * The process has ended, by itself or because it was killed. A turn that has no outcome afterwards is a failure, reported
     * with the exit status and the end of the standard error.
     */
    default void exited(int status) {}
}
