package dev.outpost.agent.acp;

import dev.outpost.agent.adapter.Failures;
import dev.outpost.io.Json;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * An error as an agent reports it. The protocol has a code only for a missing login, so the words count too.
 *
 * @param code a JSON-RPC code, an HTTP status, or 0
 */
record AcpError(int code, String detail) {
    private static final int AUTH_REQUIRED = -32000;
    private static final Pattern REJECTED =
            Pattern.compile("(?i)(?<![:.])\\b401\\b|unauthori[sz]ed|authentication|not (logged in|authenticated)"
                    + "|\\b(invalid|incorrect|expired|missing)\\b.{0,20}\\b(key|token)\\b(?! count| limit)"
                    + "|\\b(key|token)\\b.{0,200}\\b(not valid|is invalid|expired|is missing)\\b");
    private static final Pattern LIMITED = Pattern.compile(
            "(?i)(?<![:.])\\b(402|429)\\b|too many requests|(rate|usage|spending).limit|quota|credit balance|insufficient (balance|credits)");

    private static final Pattern OUTAGE = Pattern.compile(
            "(?i)(?<![:.])\\b(50[0234]|529)\\b|overloaded|service unavailable|internal server error|bad gateway");

    static AcpError of(JsonNode error) {
        String message = error.path("message").asString("");
        String more = error.at("/data/details").asString("");
        // Gemini CLI passes on the service's whole answer.
        String words = Json.parseObject(message)
                .map(body -> body.at("/error/message").asString(message))
                .orElse(message);
        return new AcpError(error.path("code").asInt(0), more.isBlank() ? words : words + ": " + more);
    }

    OutpostException toFailure(Failures failures) {
        if (detail.contains("Gemini Code Assist for individuals")) {
            return new OutpostException(
                    ErrorCode.AUTHENTICATION_FAILED,
                    "Google refused the login: " + detail,
                    GeminiDriver.NO_PERSONAL_ACCOUNTS);
        }
        if (code == AUTH_REQUIRED || code == 401) {
            return failures.rejected(detail);
        }
        if (code == 402 || code == 429 || LIMITED.matcher(detail).find()) {
            return failures.limited(detail, null);
        }
        if (REJECTED.matcher(detail).find()) {
            return failures.rejected(detail);
        }
        return code / 100 == 5 || OUTAGE.matcher(detail).find()
                ? failures.unavailable(detail)
                : failures.failed(detail);
    }

    boolean needsLogin() {
        return code == AUTH_REQUIRED;
    }
}
