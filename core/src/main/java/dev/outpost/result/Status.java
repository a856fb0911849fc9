package dev.outpost.result;

/** Where a run stands. Later releases may add states. */
public enum Status {
    RUNNING,
    SUCCEEDED,
    FAILED,
    CANCELLED,
    /** The process that owned the run died before it finished. */
    ABANDONED,
    /** As many runs as {@code max-running} allows are at work, and this one waits for its turn. */
    QUEUED,
    /** It waits for a usage limit to reset, or for the model service to come back. */
    WAITING,
    /** Its work has passed its check and its guards, and waits for a person. It has no sandbox, and no branch of the user's has moved. */
    HELD,
    /** The user has thrown its work away. That can still be had until the run is pruned. */
    DISCARDED;

    /** The status of a run or a command that ended with this failure. */
    public static Status after(Failure failure) {
        return failure.code() == ErrorCode.CANCELLED || failure.code() == ErrorCode.INTERRUPTED ? CANCELLED : FAILED;
    }

    /** False while a process still owns the run: it is running, queued or waiting. */
    public boolean hasEnded() {
        return this != RUNNING && this != QUEUED && this != WAITING;
    }
}
