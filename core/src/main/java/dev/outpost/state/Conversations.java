package dev.outpost.state;

import dev.outpost.result.Usage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the agents remember, and what they have spent in this run.
 *
 * @param byAgent the latest conversation with each agent, by its name
 * @param messages the steering messages that no finished turn has had yet
 */
public record Conversations(Map<String, Conversation> byAgent, List<String> messages, Tokens usage) {
    static final Conversations NONE = new Conversations(Map.of(), List.of(), Tokens.of(Usage.NONE));

    /**
     * One conversation.
     *
     * @param files the patterns of the files that hold it
     * @param usage what it has spent in all runs; absent after a turn at a terminal, which Outpost does not count
     */
    public record Conversation(
            String id, List<String> files, @Nullable Tokens usage) {}

    public Conversations continued(String agent, Conversation conversation) {
        Map<String, Conversation> all = new HashMap<>(byAgent);
        all.put(agent, conversation);
        return new Conversations(Map.copyOf(all), messages, usage);
    }

    public Conversations forgotten(String agent) {
        Map<String, Conversation> others = new HashMap<>(byAgent);
        others.remove(agent);
        return new Conversations(Map.copyOf(others), messages, usage);
    }

    public Conversations waiting(List<String> messages) {
        return new Conversations(byAgent, List.copyOf(messages), usage);
    }

    public Conversations spent(Usage total) {
        return new Conversations(byAgent, messages, Tokens.of(total));
    }
}
