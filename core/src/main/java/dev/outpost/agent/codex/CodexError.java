package dev.outpost.agent.codex;

import tools.jackson.databind.JsonNode;

/**
 * An error as the app server reports it.
 *
 * @param status the HTTP status, or 0
 */
record CodexError(String kind, int status, String detail) {
    static CodexError of(JsonNode error) {
        JsonNode info = error.path("codexErrorInfo");
        String message = error.path("message").asString("");
        String more = error.path("additionalDetails").asString("");
        return new CodexError(
                info.asString(""),
                info.findPath("httpStatusCode").asInt(0),
                more.isBlank() ? message : more + " (" + message + ")");
    }

    boolean rejected() {
        return status == 401 || kind.equals("unauthorized");
    }

    /** A limit that lasts, unlike a rate limit. */
    boolean exhausted() {
        return kind.equals("usageLimitExceeded") || kind.endsWith("SpendLimitExceeded");
    }

    /** Codex gives up at once on this, as it does on a rate limit. */
    boolean atCapacity() {
        return kind.equals("serverOverloaded");
    }

    boolean outage() {
        return atCapacity() || status >= 500 || kind.equals("internalServerError");
    }

    boolean throttled() {
        return status == 429 || kind.equals("rateLimitExceeded");
    }
}
