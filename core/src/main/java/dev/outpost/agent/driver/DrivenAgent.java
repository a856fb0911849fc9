package dev.outpost.agent.driver;

import dev.outpost.agent.Agent;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.Map;

/** The side of an agent that only Outpost sees. */
public interface DrivenAgent extends Agent {
    /** Fails for an object that is none of Outpost's agents. */
    static DrivenAgent of(Agent agent) {
        if (agent instanceof DrivenAgent driven) {
            return driven;
        }
        throw new OutpostException(
                ErrorCode.UNSUPPORTED,
                "The agent '" + agent.name() + "' is not one of Outpost's.",
                "For another program, use AcpAgent.of(...) or ShellCommand.of(...).");
    }

    /** The options of a job document that choose this agent, by their keys. */
    default Map<String, String> options() {
        return Map.of("agent", name());
    }

    /**
     * Chooses a credential and works out what the sandbox needs. Called on the host before anything is allocated.
     *
     * @throws OutpostException when there is no credential or the agent's options do not fit
     */
    AgentDriver prepare(AgentContext context);
}
