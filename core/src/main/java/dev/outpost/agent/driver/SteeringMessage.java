package dev.outpost.agent.driver;

/** A message for an agent that is in the middle of a turn. Outpost implements it. */
public interface SteeringMessage {
    String text();

    /** The agent has it in its queue. The sender is waiting to hear that. */
    void accepted();

    /** The agent has passed it to the model. A message for which this is never called gets a turn of its own. */
    void delivered();
}
