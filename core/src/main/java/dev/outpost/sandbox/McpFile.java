package dev.outpost.sandbox;

import dev.outpost.agent.driver.McpServer;
import dev.outpost.document.Option;
import dev.outpost.io.Json;
import dev.outpost.io.Links;
import dev.outpost.io.TextFiles;
import dev.outpost.job.SandboxOptions;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Reads the usual {@code mcpServers} list. A {@code ${NAME}} in it means one of the job's variables, never the host's. */
record McpFile(Path file, Map<String, String> variables) {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(?:env:)?(\\w+)(?::-([^}]*))?}");

    static List<McpServer> of(SandboxOptions options) {
        return options.document()
                .text(Option.MCP)
                .map(file -> new McpFile(
                                Links.refuseInCheckout(Path.of(file)),
                                ModelCredentials.without(options).environment())
                        .read())
                .orElse(List.of());
    }

    private List<McpServer> read() {
        JsonNode servers;
        try {
            servers = Json.WITH_COMMENTS
                    .readTree(TextFiles.read(file, "list of MCP servers", 1 << 20))
                    .path("mcpServers");
        } catch (JacksonException e) {
            // The parser's own message may quote a token.
            throw invalid("is not valid JSON"
                    + (e.getLocation() == null
                            ? ""
                            : " in line " + e.getLocation().getLineNr()));
        }
        if (!servers.isObject()) {
            throw invalid("has no \"mcpServers\"");
        }
        return servers.propertyStream()
                .filter(entry -> !entry.getValue().path("disabled").asBoolean(false))
                .map(entry -> server(entry.getKey(), entry.getValue()))
                .toList();
    }

    private McpServer server(String name, JsonNode entry) {
        boolean command = entry.has("command");
        JsonNode first = entry.path(command ? "command" : entry.has("httpUrl") ? "httpUrl" : "url");
        JsonNode named = entry.path(command ? "env" : "headers");
        if (!name.matches("[\\w-]{1,64}")) {
            throw invalid("has a server whose name is not made of letters, digits, hyphens and underscores");
        }
        if (!first.isString()
                || (entry.has("args") && !entry.get("args").isArray())
                || (!named.isMissingNode() && !named.isObject())) {
            throw invalid("does not give the server " + name + " a command with a list of args, or a url");
        }
        Map<String, String> values = new TreeMap<>();
        named.forEachEntry((key, value) -> values.put(key, filled(name, value)));
        return new McpServer(
                name,
                command ? "stdio" : entry.path("type").asString("").equals("sse") ? "sse" : "http",
                Stream.concat(Stream.of(first), entry.path("args").valueStream())
                        .map(word -> filled(name, word))
                        .toList(),
                values);
    }

    private String filled(String server, JsonNode value) {
        if (!value.isValueNode() || value.isNull() || value.asString().indexOf(0) >= 0) {
            throw invalid("has a value for the server " + server + " that is not text");
        }
        return VARIABLE.matcher(value.asString())
                .replaceAll(found -> Matcher.quoteReplacement(
                        Optional.ofNullable(variables.getOrDefault(found.group(1), found.group(2)))
                                .orElseThrow(() -> new OutpostException(
                                        ErrorCode.INVALID_INPUT,
                                        "The MCP server " + server + " needs the variable " + found.group(1)
                                                + ", which the job does not have.",
                                        "Pass it on: ‹--env " + found.group(1) + "›"))));
    }

    private OutpostException invalid(String what) {
        return new OutpostException(
                ErrorCode.INVALID_INPUT,
                file + " " + what + ".",
                "Write it like {\"mcpServers\": {\"docs\": {\"command\": \"npx\", \"args\": [\"docs-server\"]}}}");
    }
}
