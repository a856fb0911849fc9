package dev.outpost.state;

/** What a person has yet to decide about a run's work, or has decided against it. */
public enum Review {
    NONE,
    /** It has passed every other gate, and waits. */
    HELD,
    DISCARDED
}
