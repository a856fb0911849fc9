package dev.outpost.forge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.Json;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A forge's REST API, with the user's credentials. */
interface ForgeApi {
    /** The path starts below the API's root. */
    JsonNode call(String method, String path, @Nullable JsonNode body);

    default JsonNode get(String path) {
        return call("GET", path, null);
    }

    static String encoded(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    static JsonNode answer(String from, String text) {
        try {
            return Json.MAPPER.readTree(text);
        } catch (JacksonException e) {
            throw failure(from + " did not answer with JSON.", "Check the server's kind and address: ‹--forge›");
        }
    }

    static OutpostException failure(String message, String remedy) {
        return new OutpostException(ErrorCode.PUSH_FAILED, message, remedy);
    }
}
