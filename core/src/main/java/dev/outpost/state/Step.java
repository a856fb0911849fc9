package dev.outpost.state;

/** What is due to bring a run to its end, in the order in which it is done. The owner and recovery both go by it. */
public enum Step {
    /** The workspace may hold work that is in no ref. */
    COLLECT,
    /** A branch or the checkout was being changed. */
    FINISH_LANDING,
    /** A sandbox or a workspace may exist. */
    RELEASE,
    /** Only the outcome is still to be recorded. */
    CONCLUDE,
    NOTHING
}
