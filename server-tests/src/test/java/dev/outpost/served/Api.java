package dev.outpost.served;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.outpost.io.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A client that fails the test on any answer which the server's OpenAPI description does not allow, or does not describe whole. */
final class Api {
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final URI address;
    private final String token;
    private final JsonNode description;

    record Answer(int status, JsonNode json) {
        JsonNode expect(int expected) {
            assertThat(status).as(json.toString()).isEqualTo(expected);
            return json;
        }

        String refusal(int expected) {
            return expect(expected).at("/error/message").asString();
        }
    }

    Api(URI address, String token) {
        this.address = address;
        this.token = token;
        description = Json.MAPPER.readTree(send(request("openapi.json"), HttpResponse.BodyHandlers.ofString())
                .body());
        closeAll(description);
    }

    private static void closeAll(JsonNode node) {
        if (node.has("properties") && node.has("type") && !node.has("additionalProperties")) {
            ((ObjectNode) node).put("additionalProperties", false);
        }
        node.forEach(Api::closeAll);
    }

    JsonNode description() {
        return description;
    }

    HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(address.resolve("api/" + path)).header("Authorization", "Bearer " + token);
    }

    JsonNode get(String path) {
        return call(request(path)).expect(200);
    }

    Answer post(String path, Map<String, ?> body) {
        return post(path, Json.MAPPER.writeValueAsString(body));
    }

    Answer post(String path, String body) {
        return call(request(path).POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    /** Starts a run that is held, and returns its id. */
    String submit(String brief) {
        return post("runs", Map.of("brief", brief, "review", true))
                .expect(202)
                .path("id")
                .asString();
    }

    Answer call(HttpRequest.Builder request) {
        HttpResponse<String> response = send(request, HttpResponse.BodyHandlers.ofString());
        String template = response.uri().getRawPath().replaceFirst("^/api/runs/[^/]+", "/api/runs/{run}");
        JsonNode responses = description
                .path("paths")
                .path(template)
                .path(response.request().method().toLowerCase(Locale.ROOT))
                .path("responses");
        JsonNode described = response.statusCode() >= 400
                ? description.at("/components/responses/Failure")
                : responses.path("" + response.statusCode());
        described = described.has("$ref")
                ? description.at(described.path("$ref").asString().substring(1))
                : described;
        String type =
                response.headers().firstValue("Content-Type").orElseThrow().split(";")[0];
        JsonNode schema = described.path("content").path(type).path("schema");
        assertThat(schema.isObject())
                .as("%s %s in %s is described: %s", template, response.statusCode(), type, response.body())
                .isTrue();
        JsonNode json = type.equals("application/json")
                ? Json.MAPPER.readTree(response.body())
                : Json.MAPPER.stringNode(response.body());
        check(schema, json);
        return new Answer(response.statusCode(), json);
    }

    void check(String name, JsonNode value) {
        check(description.at("/components/schemas/" + name), value);
    }

    private void check(JsonNode schema, JsonNode value) {
        ObjectNode whole = ((ObjectNode) schema.deepCopy()).set("components", description.path("components"));
        assertThat(SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                        .getSchema(whole)
                        .validate(value))
                .as(value.toString())
                .isEmpty();
    }

    <T> HttpResponse<T> send(HttpRequest.Builder request, HttpResponse.BodyHandler<T> reader) {
        return client.sendAsync(request.build(), reader).join();
    }
}
