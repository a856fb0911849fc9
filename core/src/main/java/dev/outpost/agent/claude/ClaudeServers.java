package dev.outpost.agent.claude;

import dev.outpost.agent.driver.McpServer;
import dev.outpost.io.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/** MCP servers as Claude Code takes them. The list is on its command line, so it holds only variables, which the CLI fills in. */
record ClaudeServers(List<String> arguments, Map<String, String> variables) {
    static ClaudeServers of(List<McpServer> servers) {
        Map<String, String> variables = new HashMap<>();
        ObjectNode list = Json.object();
        for (McpServer server : servers) {
            list.withObjectProperty("mcpServers")
                    .set(
                            server.name(),
                            server.json("headers", text -> {
                                        String name = "OUTPOST_MCP_" + variables.size();
                                        variables.put(name, text);
                                        return "${" + name + "}";
                                    })
                                    .put("type", server.transport()));
        }
        return new ClaudeServers(servers.isEmpty() ? List.of() : List.of("--mcp-config=" + list), variables);
    }
}
