package dev.outpost.result;

/** Where a run stands. */
public enum Status {
    RUNNING,
    SUCCEEDED,
    FAILED,
    CANCELLED,
    /** The process that owned the run died before it finished. */
    ABANDONED;

    /** The status of a run or a command that ended with this failure. */
    public static Status after(Failure failure) {
        return failure.code() == ErrorCode.CANCELLED ? CANCELLED : FAILED;
    }
}
