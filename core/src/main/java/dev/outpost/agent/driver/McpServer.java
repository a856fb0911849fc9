package dev.outpost.agent.driver;

import dev.outpost.io.Json;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import tools.jackson.databind.node.ObjectNode;

/**
 * One entry of an {@code mcpServers} list, with its variables filled in.
 *
 * @param transport "stdio", "http" or "sse"
 * @param words the command with its arguments, or the address alone
 * @param values the command's variables, or the request's headers
 */
public record McpServer(String name, String transport, List<String> words, Map<String, String> values) {
    public boolean isCommand() {
        return transport.equals("stdio");
    }

    /** With the keys that most agents have for it. Each text goes through the function. */
    public ObjectNode json(String headersKey, UnaryOperator<String> text) {
        ObjectNode json = Json.object().put(isCommand() ? "command" : "url", text.apply(words.get(0)));
        if (isCommand()) {
            words.stream().skip(1).map(text).forEach(json.putArray("args")::add);
        }
        ObjectNode named = json.putObject(isCommand() ? "env" : headersKey);
        values.forEach((key, value) -> named.put(key, text.apply(value)));
        return json;
    }
}
