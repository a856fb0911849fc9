package dev.outpost.result;

/** What went wrong, and what to do about it. Outpost implements it. */
public interface Failure {
    ErrorCode code();

    /** Names the thing at fault: the missing variable, the failed command and its output. */
    String message();

    /** What to do or type next. */
    String remedy();
}
