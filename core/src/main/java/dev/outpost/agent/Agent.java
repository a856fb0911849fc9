package dev.outpost.agent;

/** A coding CLI or a shell command. An immutable value that many runs share. Outpost implements it. */
public interface Agent {
    /** What records and messages call it. A run keeps one conversation for each name. */
    String name();

    /** What tells it from others of its name, such as its model, for labels and for resuming a group. It holds no secret. */
    default String identity() {
        return name();
    }
}
