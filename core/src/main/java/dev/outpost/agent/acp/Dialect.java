package dev.outpost.agent.acp;

import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Where one CLI departs from the protocol, for one turn. Above all, several report a failed turn as a finished one. */
interface Dialect {
    Dialect STANDARD = new Dialect() {};

    /** Adds the CLI's own extensions to what Outpost asks for. */
    default void extend(ObjectNode clientCapabilities) {}

    /** Sees a notification of such an extension. Returns whether it says that the model has ended a reply. */
    default boolean endsReply(String method, JsonNode params) {
        return false;
    }

    /** A model to choose through the session's options. */
    default Optional<String> model() {
        return Optional.empty();
    }

    /** Whether a loaded session is sure to work in the directory that the request names, not in its first one. */
    default boolean followsDirectory() {
        return false;
    }

    /** Sees each update of this turn. A result says that it announces another try, so the text so far is void. */
    default Optional<String> retryIn(JsonNode update) {
        return Optional.empty();
    }

    /** Whether the usage in a prompt's result includes that of the process's earlier prompts. */
    default boolean usageIsRunningTotal() {
        return false;
    }

    /** Whether another prompt would leave the background work alone. */
    default boolean canBeReminded() {
        return true;
    }

    /** The prompt has its answer. A CLI whose background work can outlast that finishes the reply once the work has ended. */
    default void answered(Reply reply) {
        reply.finish();
    }

    /** The prompt has failed. Running the report ends the process, so a dialect first learns what it still needs. */
    default void failed(Reply reply, Runnable report) {
        report.run();
    }

    /** Whether the turn can be judged only once the process has exited, from the lines that follow its last message. */
    default boolean judgesAtExit() {
        return false;
    }

    /** A line of output that is not a message of the protocol. */
    default void other(String line, String session) {}

    /** What went wrong in a turn that the agent says has ended well. */
    default Optional<AcpError> hiddenError(String answer) {
        return Optional.empty();
    }
}
