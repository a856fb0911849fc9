package dev.outpost.state;

import org.jspecify.annotations.Nullable;

/**
 * How far the agent has got with its task.
 *
 * @param done whether it has finished, so that only the gates and landing remain
 * @param text its last reply
 * @param answer the typed answer in that reply, as JSON
 */
public record TaskState(
        @Nullable String agent,
        boolean done,
        int retriesUsed,
        String text,
        @Nullable String answer) {
    static final TaskState NONE = new TaskState(null, false, 0, "", null);

    public TaskState givenTo(String agent) {
        return new TaskState(agent, done, retriesUsed, text, answer);
    }

    public TaskState replied(String text) {
        return new TaskState(agent, done, retriesUsed, text, null);
    }

    public TaskState answered(String answer) {
        return new TaskState(agent, done, retriesUsed, text, answer);
    }

    public TaskState retried(int retriesUsed) {
        return new TaskState(agent, done, retriesUsed, text, answer);
    }

    public TaskState reopened() {
        return new TaskState(agent, false, retriesUsed, text, answer);
    }

    TaskState finished() {
        return new TaskState(agent, true, retriesUsed, text, answer);
    }
}
