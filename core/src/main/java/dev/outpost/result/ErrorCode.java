package dev.outpost.result;

/** Why a run or a command did not succeed. Later releases may add codes. */
public enum ErrorCode {
    /** The agent reported an error, exited with one, or was killed. */
    AGENT_FAILED(1),
    /** The model service says that a rate or usage limit is reached. */
    USAGE_LIMIT(1),
    /** The model service is overloaded or fails, and the retries are used up. */
    MODEL_UNAVAILABLE(1),
    /** The run or the batch has spent its budget of tokens or money. */
    BUDGET_REACHED(1),
    /** The process that owned the run was shut down, or died. The run can carry on. */
    INTERRUPTED(1),
    SETUP_FAILED(1),
    CHECK_FAILED(1),
    /** A candidate passed its check, and the command that scores it failed or printed no number. */
    SCORE_FAILED(1),
    /** The kernel killed a command because the sandbox had no memory left. */
    OUT_OF_MEMORY(1),
    SANDBOX_DISK_FULL(1),
    /** No candidate of a speculation passed its check. */
    NO_WINNER(1),
    /** Not every brief of a batch succeeded. */
    BATCH_FAILED(1),
    /** The reply did not fit the typed answer, even after its repairs. */
    ANSWER_INVALID(1),
    /** No pass ended with the completion marker. */
    INCOMPLETE(1),
    /** The work could not be brought back. It stays in the workspace, where {@code outpost recover} finds it. */
    TRANSFER_FAILED(1),
    /** Git or a file operation failed on the host, on a full disk for one. */
    HOST_FAILED(1),
    /** A run's record cannot be read. {@code outpost recover} makes a new one. */
    RECORD_DAMAGED(1),
    /** Bad usage, settings or repository. */
    INVALID_INPUT(2),
    /** The provider or the agent cannot do what was asked. */
    UNSUPPORTED(2),
    /** An engine, service, module or host program is missing or does not answer. */
    PROVIDER_UNAVAILABLE(3),
    IMAGE_MISSING(3),
    /** The sandbox lacks the agent's CLI or another program that the run needs. */
    TOOL_MISSING(3),
    CREDENTIAL_MISSING(3),
    /** The model service or the provider rejected the credential. */
    AUTHENTICATION_FAILED(3),
    /** The sandbox ended, or the connection to it was cut. */
    SANDBOX_LOST(3),
    /** The remote or its forge could not be reached, or did not accept the user's credentials or the pull request. */
    PUSH_FAILED(3),
    /** Another run owns the branch or the checkout, or Git is in the middle of something there. */
    BUSY(4),
    /** Landing would collide with the user's commits or files. */
    CONFLICT(4),
    /** The work, or its merge with a branch that has moved, has not passed the run's check. */
    UNCHECKED(4),
    /** The work holds a secret that the run was given, or could not be searched for one. */
    SECRET_FOUND(4),
    /** The work changes a file that the job protects, or one that later runs or the user's Git obey, such as {@code outpost.toml}. */
    PROTECTED_PATH(4),
    /** The work changes more lines than the job allows. */
    DIFF_TOO_LARGE(4),
    /** The remote's branch has someone else's commits, or a rule there refuses the work. */
    PUSH_REJECTED(4),
    /** The agent's result does not descend from the commit that it started on. */
    HISTORY_REWRITTEN(4),
    TIMED_OUT(124),
    IDLE_TIMED_OUT(124),
    CANCELLED(130);

    private final int exitStatus;

    ErrorCode(int exitStatus) {
        this.exitStatus = exitStatus;
    }

    /** The status with which the command line exits. */
    public int exitStatus() {
        return exitStatus;
    }

    /** Whether a guard stopped the work, which lands only if the user reads and accepts it. */
    public boolean isFromGuard() {
        return this == SECRET_FOUND || this == PROTECTED_PATH || this == DIFF_TOO_LARGE;
    }
}
