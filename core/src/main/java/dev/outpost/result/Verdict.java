package dev.outpost.result;

/** How a candidate of a speculation, or a brief of a batch, has fared. Later releases may add some. */
public enum Verdict {
    /** Its run succeeded or is held, with its check if it has one, and made a change or the typed answer that was asked for. */
    PASSED,
    FAILED,
    /** It was stopped: by a winner, the budget, the user or a crash. */
    CANCELLED,
    NOT_STARTED,
    /**
     * Its run succeeded, but its commits, if it made any, change no file. The agent may have asked a question, or
     * {@linkplain Result#keptUncommitted forgotten to commit}. It never wins, and it fails a batch.
     */
    NO_CHANGES,
    /** Its run is running, queued or waiting. */
    RUNNING,
    /** The user has discarded its work, or has landed another candidate. It does not fail a batch. */
    DISCARDED
}
