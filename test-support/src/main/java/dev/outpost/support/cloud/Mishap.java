package dev.outpost.support.cloud;

/** What can go wrong with one request to a stand-in. */
public enum Mishap {
    /** 429, with the vendor's header asking for one second's patience. */
    RATE_LIMIT,
    /** 429, asking for an hour's. */
    LONG_RATE_LIMIT,
    /** 400, and the request has no effect. Daytona's proxy answers so when it cannot look the sandbox up. */
    BAD_REQUEST,
    /** 401, and the request has no effect. That proxy answers so when it cannot look the token up. */
    UNAUTHORIZED,
    /** 500, and the request has no effect. */
    ERROR,
    /** The request takes effect, and is answered with 500. */
    ERROR_AFTER,
    /** The request takes effect after {@link CloudStandIn#LATENESS}, even if its sender has gone. */
    LATE,
    /** The request has no effect and is never answered. */
    SILENCE,
    /** The reply breaks off after its first bytes of output, in the middle of a line where it can. */
    CUT,
    /** The reply goes silent at that point, and stays open. */
    STALL
}
