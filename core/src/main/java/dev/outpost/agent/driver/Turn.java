package dev.outpost.agent.driver;

import dev.outpost.event.Event;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Usage;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** One exchange with the agent, as its {@link Dialogue} sees it. No method blocks. */
public interface Turn {
    String brief();

    /** Whether the brief is meant as one of the agent's slash commands. */
    boolean briefIsSlashCommand();

    /** The workspace's path in the sandbox, which is also the process's working directory. */
    String directory();

    /** The conversation that this turn continues. */
    Optional<String> conversation();

    /**
     * What this turn has spent, for an agent that reports the totals of its whole conversation.
     *
     * @param known what this turn is known to have spent. It decides the first time after a turn at a terminal, whose tokens
     *     are in the total and belong to no run.
     */
    Usage ownShare(Usage total, Usage known);

    /** Names the conversation as soon as the agent does: letters, digits, dots, hyphens and underscores. */
    void conversationIs(String id);

    /** Queues text for the process's input, exactly as given. Any thread may call this, even after the turn. */
    void send(String text);

    /** Ends the process's input after what is queued. */
    void endInput();

    /** Reports text, tool calls and usage. Usage is this turn's total so far, and the last report counts. */
    void emit(Event event);

    /** Sets the turn's final text. The last call counts. */
    void answer(String text);

    /**
     * The model has ended its reply, but this background work is still running, so the turn is not over. Each entry names a
     * command or a subagent for the user. An empty list says that the model is at work again. Outpost bounds the wait, and
     * may call {@link Dialogue#remind} during it.
     */
    void waitsFor(List<String> backgroundWork);

    /**
     * Runs a short command beside the agent after a pause, with the agent's variables, to learn what its protocol does not
     * tell. The reader gets the last 1 MB of the standard output, under the same rule as the dialogue's methods: one call at
     * a time. A command that fails makes the turn fail. Output that differs from the last counts as a sign of life.
     */
    void inspect(Duration pause, List<String> command, Consumer<String> reader);

    /**
     * The turn succeeded. The input is ended, and a process that does not then exit within seconds is killed without
     * changing the outcome.
     */
    void succeed();

    /** The turn failed. The process is killed, so that it does not go on retrying. The first outcome counts. */
    void fail(OutpostException failure);
}
