package dev.outpost.answer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.Json;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Finds a schema that leads back to itself for the same value, which no validator could ever finish. */
final class SchemaLoops {
    /** The keywords whose schemas apply to the same value, and not to a part of it. */
    private static final List<String> SAME_VALUE = List.of("not", "if", "then", "else");

    private static final List<String> SEVERAL = List.of("allOf", "anyOf", "oneOf", "dependentSchemas", "dependencies");
    private static final List<String> REFERENCES = List.of("$ref", "$dynamicRef", "$recursiveRef");

    private final JsonNode root;
    private final Map<String, JsonNode> named = new HashMap<>();

    /** False while a schema's own references are being followed, and true once they are known to end. */
    private final IdentityHashMap<JsonNode, Boolean> ends = new IdentityHashMap<>();

    private SchemaLoops(JsonNode root) {
        this.root = root;
    }

    static boolean in(JsonNode root) {
        SchemaLoops search = new SchemaLoops(root);
        List<JsonNode> all = objects(root).toList();
        for (JsonNode schema : all) {
            Map.of("$anchor", "#", "$dynamicAnchor", "#", "$id", "").forEach((key, prefix) -> {
                if (schema.path(key).isString()) {
                    search.named.putIfAbsent(prefix + schema.path(key).asString(), schema);
                }
            });
        }
        return all.stream().anyMatch(search::loops);
    }

    private static Stream<JsonNode> objects(JsonNode json) {
        return Stream.concat(
                Stream.of(json).filter(JsonNode::isObject), json.valueStream().flatMap(SchemaLoops::objects));
    }

    private boolean loops(JsonNode schema) {
        Boolean known = ends.putIfAbsent(schema, false);
        if (known != null) {
            return !known;
        }
        List<JsonNode> next = new ArrayList<>();
        SAME_VALUE.forEach(key -> next.add(schema.path(key)));
        SEVERAL.forEach(key -> next.addAll(schema.path(key).values()));
        REFERENCES.stream()
                .map(schema::path)
                .filter(JsonNode::isString)
                .forEach(reference -> next.add(target(reference.asString())));
        for (JsonNode inner : next) {
            if (inner.isObject() && loops(inner)) {
                return true;
            }
        }
        ends.put(schema, true);
        return false;
    }

    private JsonNode target(String reference) {
        String[] parts = reference.split("#", 2);
        JsonNode document = parts[0].isEmpty() ? root : named.getOrDefault(parts[0], Json.MAPPER.missingNode());
        String fragment = parts.length == 1 ? "" : URLDecoder.decode(parts[1].replace("+", "%2B"), UTF_8);
        return fragment.isEmpty() || fragment.startsWith("/")
                ? document.at(fragment)
                : named.getOrDefault("#" + fragment, Json.MAPPER.missingNode());
    }
}
