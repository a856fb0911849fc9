package dev.outpost.testkit.model;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The answer to one request. Immutable. */
public final class Step {
    enum Action {
        SAY,
        RUN,
        RUN_IN_BACKGROUND,
        DELEGATE
    }

    final Action action;
    /** The answer, the command, or the subagent's task. */
    final String text;

    final List<Step> subagentScript;
    final @Nullable Fault fault;
    final @Nullable Gate gate;

    private Step(Action action, String text, List<Step> subagentScript, @Nullable Fault fault, @Nullable Gate gate) {
        this.action = action;
        this.text = text;
        this.subagentScript = subagentScript;
        this.fault = fault;
        this.gate = gate;
    }

    /** Calls the agent's shell tool. The agent then makes another request. */
    public static Step run(String script) {
        return new Step(Action.RUN, script, List.of(), null, null);
    }

    /**
     * Has the agent's shell tool start the script in the background. The agent makes another request without waiting for it.
     * OpenCode has no such mode, and waits.
     */
    public static Step runInBackground(String script) {
        return new Step(Action.RUN_IN_BACKGROUND, script, List.of(), null, null);
    }

    /**
     * Starts a subagent, whose requests get the steps of its own script. It works in the background, while the agent makes
     * another request. Gemini CLI and OpenCode have no such mode, and wait for it.
     */
    public static Step delegate(Step... subagentScript) {
        // The model recognises the subagent's requests by this text.
        String task = "Do scripted task " + UUID.randomUUID() + ".";
        return new Step(Action.DELEGATE, task, List.of(subagentScript), null, null);
    }

    /** Answers in text, which ends the reply. */
    public static Step say(String text) {
        return new Step(Action.SAY, text, List.of(), null, null);
    }

    public static Step fail(Fault fault) {
        return new Step(Action.SAY, "", List.of(), fault, null);
    }

    /** The same answer, sent only once the gate is open. */
    public Step heldBy(Gate gate) {
        return new Step(action, text, subagentScript, fault, gate);
    }

    boolean callsTool() {
        return action != Action.SAY;
    }
}
