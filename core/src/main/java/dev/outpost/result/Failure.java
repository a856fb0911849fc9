package dev.outpost.result;

/** What went wrong, and what to do about it. Outpost implements it. */
public interface Failure {
    ErrorCode code();

    /** Names the thing at fault: the missing variable, the failed command and its output. */
    String message();

    /** What to do next, with the Java calls that do it. */
    default String remedy() {
        return advice().forJava();
    }

    /** The same for any front end. */
    Remedy advice();
}
