package dev.outpost.result;

/** Where a run's work stands with its check. Later releases may add states. */
public enum CheckState {
    /** The run has no check. */
    NONE,
    /** The work as it is now has passed. */
    PASSED,
    /** The check failed on the work as it is now, or has not run on it. */
    NOT_PASSED
}
