package dev.outpost.project.devcontainer;

import dev.outpost.document.JobDocument;
import dev.outpost.document.Option;
import dev.outpost.io.Json;
import dev.outpost.io.Links;
import dev.outpost.io.Scripts;
import dev.outpost.project.Project;
import dev.outpost.project.ProjectFiles;
import dev.outpost.settings.Checkout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A {@code devcontainer.json}, as it is written. */
record DevcontainerFile(Path path, JsonNode json) {

    /** The file that the job means, if it wants a devcontainer. */
    static Optional<Path> of(JobDocument job, Path root) {
        return job.text(Option.DEVCONTAINER)
                .filter(text -> !text.equals("false"))
                .map(text -> {
                    List<Path> found = text.equals("true")
                            ? new Checkout(root).devcontainers()
                            : Stream.of(Path.of(text))
                                    .filter(Files::isRegularFile)
                                    .toList();
                    if (found.size() != 1) {
                        throw Project.invalid(
                                found.isEmpty()
                                        ? "There is no " + (text.equals("true") ? "devcontainer.json in " + root : text)
                                                + "."
                                        : "The repository has several devcontainers: "
                                                + found.stream()
                                                        .map(file -> root.relativize(file)
                                                                .toString())
                                                        .collect(Collectors.joining(", "))
                                                + ".",
                                "Name one with ‹--devcontainer=FILE›, or do without: ‹--no-devcontainer›");
                    }
                    return Links.resolve(Links.refuseInCheckout(found.get(0))).target();
                });
    }

    static DevcontainerFile read(Path path, ProjectFiles files) {
        try {
            JsonNode json = Json.WITH_COMMENTS.readTree(files.text(path, "devcontainer file"));
            if (Stream.of("/image", "/build/dockerfile", "/dockerFile", "/dockerComposeFile")
                    .allMatch(key -> json.at(key).isMissingNode())) {
                throw Project.invalid(
                        path + " names no image, Dockerfile or Compose file.",
                        "Add \"image\", \"build\" or \"dockerComposeFile\".");
            }
            return new DevcontainerFile(path, json);
        } catch (JacksonException e) {
            throw Project.invalid(
                    path + " is not valid JSON"
                            + (e.getLocation() == null
                                    ? ""
                                    : " in line " + e.getLocation().getLineNr()) + ": " + e.getOriginalMessage(),
                    "Mend it. Comments and trailing commas are fine.");
        }
    }

    /** The host's path that one of its texts names. */
    Path resolve(JsonNode text) {
        if (!text.isString() || text.asString().indexOf(0) >= 0) {
            throw Project.invalid(path + " has " + text + " where a path belongs.", "Write it in quotes.");
        }
        return path.resolveSibling(text.asString()).normalize();
    }

    /** A value that is one text or a list of them. */
    static Stream<JsonNode> items(JsonNode value) {
        return value.isArray()
                ? value.valueStream()
                : value.isMissingNode() || value.isNull() ? Stream.empty() : Stream.of(value);
    }

    /** The shell commands of a lifecycle command in any of its three forms. */
    static Stream<String> commands(JsonNode command) {
        Stream<String> all = command.isObject()
                ? command.valueStream().flatMap(DevcontainerFile::commands)
                : command.isArray()
                        ? Stream.of(command.valueStream()
                                .map(word -> Scripts.quote(word.asString("")))
                                .collect(Collectors.joining(" ")))
                        : Stream.of(command.asString(""));
        return all.filter(script -> !script.isBlank());
    }
}
