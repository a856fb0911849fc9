package dev.outpost.testkit.model;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** One vendor's way of writing a model's answers. */
interface Protocol {
    /** The server-sent events of an answer. The number is unique to it. */
    List<ObjectNode> events(Step step, JsonNode request, int number);

    /** The body of an error. Headers that go with it are added to the map. */
    ObjectNode error(Fault fault, String message, Instant reset, Map<String, String> headers);

    /** What follows the events of a whole answer. */
    default String end() {
        return "";
    }

    static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    /** The arguments that most CLIs' tools for subagents have in common. */
    static ObjectNode subagentArguments(Step step) {
        return object().put("description", "Scripted subagent").put("prompt", step.text);
    }

    static ObjectNode typed(String type) {
        return object().put("type", type);
    }
}
