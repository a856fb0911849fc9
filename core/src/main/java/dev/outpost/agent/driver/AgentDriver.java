package dev.outpost.agent.driver;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** An agent with its credential chosen, ready for turns. */
public interface AgentDriver {
    /** The program that the sandbox must have. */
    Optional<String> executable();

    /** The npm package, with its pinned version, that provides {@link #executable}, which must take {@code --version}. */
    default Optional<String> npmPackage() {
        return Optional.empty();
    }

    /** A sentence that says which credential is used and so who pays. It never holds the secret. */
    default Optional<String> credential() {
        return Optional.empty();
    }

    /** Variables for the agent's process alone. */
    default Map<String, String> environment() {
        return Map.of();
    }

    /** Files to write before the first turn, by their path under the sandbox's home. Empty on the host. */
    default Map<String, String> files() {
        return Map.of();
    }

    /** Values to mask wherever the run's output is shown or stored. */
    default Set<String> secrets() {
        return Set.of();
    }

    /**
     * The same text for all runs that share this credential's limits, also after a login has been refreshed. It may hold the
     * secret, so only a checksum of it is stored.
     */
    default Optional<String> account() {
        return credential().map(sentence -> sentence + new TreeSet<>(secrets()));
    }

    /** Whether the credential is short-lived, so that {@link #renewed} may replace it. */
    default boolean renews() {
        return false;
    }

    /**
     * This agent with a credential that lasts for the given time, or as long as can be had. It may wait for a lock, run a
     * program on the host, and refresh the user's login, so a mere check does not call it.
     *
     * @throws dev.outpost.result.OutpostException if the credential has expired and no other can be had
     */
    default AgentDriver renewed(Duration needed) {
        return this;
    }

    /** Whether its tokens are known only when a turn has ended. */
    default boolean reportsUsageLate() {
        return false;
    }

    /** Whether its usage has a cost while it works, and not only when it ends well. */
    default boolean reportsCost() {
        return false;
    }

    /** The addresses that the agent needs to reach its model, which egress rules allow. */
    default List<URI> modelEndpoints() {
        return List.of();
    }

    /**
     * The same agent without its key, or none if it cannot work so. It sends what is meant for {@link #modelEndpoints}
     * to the address, which has the first one's path, with the placeholder in a header for API keys or as a bearer token.
     * Its endpoints and its
     * {@link #secrets} stay as they are, and the key is the only secret.
     */
    default Optional<AgentDriver> brokered(URI address, String placeholder) {
        return Optional.empty();
    }

    /** Whether a turn can continue a conversation, as {@link Turn#conversation} asks. */
    default boolean resumes() {
        return false;
    }

    /** Whether its dialogues take a message in the middle of a turn. Only an agent that resumes can. */
    default boolean steers() {
        return false;
    }

    /** The form in which a message reaches the model as text, where the agent would otherwise take it for a command. */
    default String asText(String message) {
        return message;
    }

    /** Whether a brief can be a slash command that the repository defines. */
    default boolean takesSlashCommands() {
        return false;
    }

    /**
     * The files that hold a conversation, so that it can go on in another sandbox: paths under the sandbox's home, in which
     * {@code *} stands for any part of one name.
     */
    default List<String> conversationFiles(String conversation) {
        return List.of();
    }

    /** A command that prints the id of the newest conversation, for an agent whose files are not named after it. */
    default List<String> newestConversation() {
        return List.of();
    }

    /**
     * The command that opens the agent's own interface, or none if it has none.
     *
     * @param brief the first message, or empty text
     * @param conversation the conversation to continue
     */
    default List<String> interactiveCommand(String brief, Optional<String> conversation) {
        return List.of();
    }

    /** Whether that interface gets the job's MCP servers too. */
    default boolean hasMcpServersInTerminal() {
        return false;
    }

    /** Makes the state for one turn, which runs as one process. */
    Dialogue dialogue(Turn turn);
}
