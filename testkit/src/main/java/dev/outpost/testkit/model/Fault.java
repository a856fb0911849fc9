package dev.outpost.testkit.model;

/** The ways in which a {@link ScriptedModel} can fail a request. Later releases may add some. */
public enum Fault {
    /** HTTP 401. The body repeats the key, as a careless gateway would. */
    UNAUTHORIZED(401),
    /** HTTP 429 of the kind that passes. */
    RATE_LIMITED(429),
    /** HTTP 429 for a subscription that is used up until {@link ScriptedModel#limitResetsAt}. */
    USAGE_LIMIT(429),
    /** HTTP 500. */
    SERVER_ERROR(500),
    /** HTTP 529. */
    OVERLOADED(529),
    /** HTTP 503, as OpenAI answers for a model that is at capacity. */
    AT_CAPACITY(503),
    /** An answer that starts and never finishes. */
    CUT_STREAM(200);

    final int status;

    Fault(int status) {
        this.status = status;
    }
}
