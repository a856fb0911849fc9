package dev.outpost.server;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.Failure;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.result.Usage;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Locale;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Writes answers as JSON, with the fields that the command line prints. */
final class Replies {
    static final JsonMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private Replies() {}

    static ObjectNode object() {
        return JSON.createObjectNode();
    }

    static void send(Context request, JsonNode answer) {
        request.contentType("application/json").result(JSON.writeValueAsBytes(answer));
    }

    /** Has written the answer when it returns. {@link #send} leaves that until after the handler. */
    static void sendAtOnce(Context request, JsonNode answer) throws IOException {
        request.contentType("application/json");
        try (OutputStream out = request.res().getOutputStream()) {
            out.write(JSON.writeValueAsBytes(answer));
        }
    }

    static ObjectNode run(Result run) {
        return (ObjectNode) JSON.readTree(run.toJson());
    }

    static ObjectNode usage(Usage usage) {
        ObjectNode json = object().put("input", usage.input())
                .put("cached", usage.cached())
                .put("output", usage.output());
        usage.costUsd().ifPresent(cost -> json.put("costUsd", cost));
        return json;
    }

    static ObjectNode error(Failure failure) {
        return object().put("code", name(failure.code()))
                .put("message", failure.message())
                .put("remedy", failure.advice().forCommandLine());
    }

    static String name(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    static OutpostException invalid(String message, String remedy) {
        return new OutpostException(ErrorCode.INVALID_INPUT, message, remedy);
    }

    static void sendFailure(Exception thrown, Context request) {
        send(request, failure(thrown, request));
    }

    /** Sets the status, and returns the answer. */
    static ObjectNode failure(Exception thrown, Context request) {
        OutpostException failure;
        if (thrown instanceof Refusal refusal) {
            failure = refusal.failure;
            request.status(refusal.status);
        } else if (thrown instanceof OutpostException known) {
            failure = known;
            request.status(status(known.code()));
        } else if (thrown instanceof HttpResponseException routing) {
            failure = invalid("The API has no such operation.", "See /api/openapi.json.");
            request.status(routing.getStatus());
        } else {
            failure = new OutpostException(
                    ErrorCode.HOST_FAILED,
                    "The server failed unexpectedly (" + thrown + ").",
                    "Try it on the command line.");
            request.status(500);
        }
        ObjectNode answer = object().set("error", error(failure));
        failure.result().ifPresent(run -> answer.set("run", run(run)));
        return answer;
    }

    private static int status(ErrorCode code) {
        return code == ErrorCode.HOST_FAILED
                ? 500
                : switch (code.exitStatus()) {
                    case 2 -> 400;
                    case 3 -> 503;
                    default -> 409;
                };
    }
}
