package dev.outpost.agent.adapter;

import dev.outpost.agent.driver.McpServer;
import dev.outpost.io.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/** MCP servers for a CLI that takes the list on its command line. The list holds only variables, which the CLI fills in. */
public record McpArgument(ObjectNode list, Map<String, String> variables) {
    public static McpArgument of(List<McpServer> servers) {
        Map<String, String> variables = new HashMap<>();
        ObjectNode list = Json.object();
        for (McpServer server : servers) {
            ObjectNode entry = server.json("headers", text -> {
                String name = "OUTPOST_MCP_" + variables.size();
                variables.put(name, text);
                return "${" + name + "}";
            });
            list.withObjectProperty("mcpServers").set(server.name(), entry.put("type", server.transport()));
        }
        return new McpArgument(list, variables);
    }

    /** Nothing, if there is no server. */
    public List<String> after(String flag) {
        return list.isEmpty() ? List.of() : List.of(flag + "=" + list);
    }
}
