package dev.outpost.server;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A request's JSON object. */
record Body(ObjectNode json) {
    static final int LIMIT = 8 << 20;

    /** It may have only these keys. */
    static Body of(Context request, String... keys) {
        ObjectNode json = object(request);
        for (String key : json.propertyNames()) {
            if (!List.of(keys).contains(key)) {
                throw Replies.invalid(
                        "This request takes no '" + key + "'.",
                        keys.length == 0 ? "Send no body." : "Its keys are: " + String.join(", ", keys) + ".");
            }
        }
        return new Body(json);
    }

    /** No body is an empty object. */
    static ObjectNode object(Context request) {
        try {
            byte[] bytes = request.req().getContentLengthLong() > LIMIT
                    ? null
                    : request.req().getInputStream().readNBytes(LIMIT + 1);
            if (bytes == null || bytes.length > LIMIT) {
                throw new Refusal(
                        413,
                        ErrorCode.INVALID_INPUT,
                        "The request is larger than 8 MB.",
                        "Put long material in the repository, and name it in the brief.");
            }
            if (bytes.length == 0) {
                return Replies.object();
            }
            if (Replies.JSON.readTree(bytes) instanceof ObjectNode object) {
                return object;
            }
            throw notAnObject("");
        } catch (JacksonException e) {
            // The parser's message quotes the text, which may hold a secret.
            throw notAnObject(
                    e.getLocation() == null
                            ? ""
                            : " (line " + e.getLocation().getLineNr() + ", column "
                                    + e.getLocation().getColumnNr() + ")");
        } catch (IOException e) {
            throw Replies.invalid("The request was cut short.", "Send it again.");
        }
    }

    private static OutpostException notAnObject(String where) {
        return Replies.invalid(
                "The request is not a JSON object" + where + ".",
                "Write each key once, with straight double quotes, no comments and no comma before a closing bracket.");
    }

    String text(String key) {
        if (!json.path(key).isString()) {
            throw Replies.invalid("'" + key + "' is missing, or is no string.", "Give it as a string.");
        }
        return json.path(key).asString();
    }

    Optional<Boolean> flag(String key) {
        if (json.has(key) && !json.path(key).isBoolean()) {
            throw Replies.invalid("'" + key + "' is neither true nor false.", "Give one of them, without quotes.");
        }
        return json.optional(key).map(JsonNode::asBoolean);
    }
}
