package dev.outpost.agent.adapter;

/** What Outpost tells a model whose CLI says nothing about background work. */
public final class BackgroundMessages {
    /** For a model that ended its reply before its background work did. */
    public static final String ENDED = "Your background work has ended. Look at its results, and finish the task.";

    private BackgroundMessages() {}
}
