package dev.outpost.project.devcontainer;

import dev.outpost.project.LeftOut;
import dev.outpost.project.Trust;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * What a devcontainer asks of its sandbox.
 *
 * @param entries of the base image, each Feature and the file, weakest first
 */
record Demands(List<JsonNode> entries, LeftOut leftOut) {
    private Stream<JsonNode> all(String key) {
        return entries.stream()
                .map(entry -> entry.path(key))
                .filter(value -> !value.isMissingNode() && !value.isNull());
    }

    List<String> commands(String... keys) {
        return Stream.of(keys)
                .flatMap(this::all)
                .flatMap(DevcontainerFile::commands)
                .toList();
    }

    Map<String, String> variables(JsonNode image) {
        Map<String, String> container = new HashMap<>();
        image.at("/Config/Env")
                .valueStream()
                .map(line -> line.asString("").split("=", 2))
                .filter(parts -> parts.length == 2)
                .forEach(parts -> container.put(parts[0], parts[1]));
        Map<String, String> variables = new LinkedHashMap<>();
        for (String key : List.of("containerEnv", "remoteEnv")) {
            all(key).flatMap(JsonNode::propertyStream)
                    .filter(entry ->
                            entry.getValue().isValueNode() && !entry.getValue().isNull())
                    .forEach(entry -> {
                        if (entry.getKey().matches("(?!HOME$)[A-Za-z_]\\w*")) {
                            variables.put(
                                    entry.getKey(),
                                    Substitution.withContainerEnv(
                                            entry.getValue().asString(), container));
                        } else {
                            leftOut.unsupported("the variable " + entry.getKey());
                        }
                    });
            container.putAll(variables);
        }
        variables.computeIfPresent(
                "PATH", (name, path) -> path.contains(AgentTools.PATH) ? path : path + ":" + AgentTools.PATH);
        return variables;
    }

    /** For the engine's {@code run}, as far as the user trusts the file. */
    List<String> engineArguments() {
        List<String> arguments = new ArrayList<>();
        all("mounts")
                .flatMap(JsonNode::valueStream)
                .map(Demands::mount)
                .filter(mount -> leftOut.allows(Trust.MOUNTS, "the mount '" + mount + "'"))
                .forEach(mount -> arguments.add("--mount=" + mount));
        if (all("privileged").anyMatch(value -> value.asBoolean(false))
                && leftOut.allows(Trust.PRIVILEGES, "privileged")) {
            arguments.add("--privileged");
        }
        Map.of("capAdd", "--cap-add=", "securityOpt", "--security-opt=")
                .forEach((key, flag) -> all(key).flatMap(JsonNode::valueStream)
                        .map(value -> value.asString(""))
                        .distinct()
                        .filter(value -> leftOut.allows(Trust.PRIVILEGES, key + " " + value))
                        .forEach(value -> arguments.add(flag + value)));
        List<String> runArgs = all("runArgs")
                .flatMap(JsonNode::valueStream)
                .map(word -> word.asString(""))
                .toList();
        if (!runArgs.isEmpty() && leftOut.allows(Trust.RUN_ARGS, "runArgs")) {
            arguments.addAll(runArgs);
        }
        entries.stream()
                .filter(entry -> entry.has("entrypoint"))
                .forEach(entry -> leftOut.unsupported(
                        "the entrypoint of " + entry.path("id").asString("the image")));
        if (!commands("postAttachCommand").isEmpty()) {
            leftOut.add("postAttachCommand", "No editor attaches to a sandbox.");
        }
        return arguments;
    }

    private static String mount(JsonNode mount) {
        return mount.isObject()
                ? mount.propertyStream()
                        .map(field -> field.getKey() + "=" + field.getValue().asString(""))
                        .collect(Collectors.joining(","))
                : mount.asString("");
    }
}
