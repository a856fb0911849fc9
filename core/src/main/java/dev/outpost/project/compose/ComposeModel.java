package dev.outpost.project.compose;

import static java.util.Objects.requireNonNull;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Json;
import dev.outpost.io.Links;
import dev.outpost.io.Program;
import dev.outpost.project.ImageSource;
import dev.outpost.project.LeftOut;
import dev.outpost.project.Project;
import dev.outpost.project.ProjectFiles;
import dev.outpost.project.Trust;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Compose files as Compose has understood them: merged, with their variables filled in, and with each dollar sign doubled.
 *
 * @param first the file that messages name
 * @param fromTheHost the host's variables that they were trusted with
 */
public record ComposeModel(Path first, ProjectFiles files, JsonNode json, Map<String, String> fromTheHost) {
    public static ComposeModel read(Project project, Compose compose, List<Path> named, LeftOut leftOut) {
        List<Path> paths = named.stream()
                .map(file -> Links.resolve(Links.refuseInCheckout(file)).target())
                .toList();
        Path base = requireNonNull(paths.get(0).getParent());
        ProjectFiles files = new ProjectFiles(project, paths.get(0));
        ComposeSources sources = new ComposeSources(project, files, leftOut);
        List<String> arguments = new ArrayList<>(List.of("--project-name=outpost"));
        paths.forEach(file -> arguments.add("--file=" + sources.copyProject(file, base)));
        files.take(base.resolve(".env"))
                .filter(Files::isRegularFile)
                .ifPresent(file -> arguments.add("--env-file=" + file));

        // In a file, since variables such as PATH would act on Compose itself.
        Path variables = project.scratch().resolve("variables");
        Map<String, String> given = new TreeMap<>(Map.of("PWD", base.toString()));
        given.putAll(project.variables());
        FileTrees.write(
                variables,
                given.entrySet().stream()
                        .map(variable -> variable.getKey() + "=\""
                                + variable.getValue()
                                        .replaceAll("[\\\\\"$]", "\\\\$0")
                                        .replace("\n", "\\n") + "\"\n")
                        .collect(Collectors.joining()));
        arguments.addAll(List.of("--env-file=" + variables, "config", "--format=json"));
        Map<String, String> trusted =
                new HashMap<>(project.trusts(Trust.VARIABLES) ? project.host().environment() : Map.of());
        trusted.keySet().removeIf(name -> given.containsKey(name) || name.startsWith("COMPOSE_"));
        Program.Exit exit;
        try {
            exit = compose.reading(trusted, arguments).run();
        } finally {
            FileTrees.delete(variables);
        }
        JsonNode json = Json.parseObject(exit.text())
                .filter(any -> exit.ok())
                .orElseThrow(() -> Project.invalid(
                        "Compose cannot read " + paths.get(0) + ":\n"
                                + files.withOriginals(exit.error()
                                        .lines()
                                        .filter(line -> !line.contains("level=warning"))
                                        .collect(Collectors.joining("\n"))),
                        "Mend the file. It gets only the job's variables: ‹--env NAME›"));
        Map<String, String> fromTheHost = new TreeMap<>();
        Stream.concat(
                        sources.variables().stream(),
                        json.path("services")
                                .valueStream()
                                .flatMap(service -> service.path("environment").propertyStream())
                                .filter(entry -> entry.getValue().isNull())
                                .map(Map.Entry::getKey))
                .filter(name -> !given.containsKey(name)
                        && !name.matches("PATH|HOME")
                        && project.host().variable(name).isPresent())
                .filter(name -> leftOut.allows(Trust.VARIABLES, "your variable " + name))
                .forEach(name ->
                        fromTheHost.put(name, project.host().variable(name).orElseThrow()));
        return new ComposeModel(paths.get(0), files, json, fromTheHost);
    }

    /** A value as it is meant. */
    public static String text(JsonNode value) {
        return value.asString("").replace("$$", "$");
    }

    /** The host's path that a value names. */
    public Path path(JsonNode value) {
        return files.originalOf(Path.of(text(value)));
    }

    /** What a service's {@code build} asks for, with its files copied. */
    public ImageSource build(String service) {
        JsonNode build = json.path("services").path(service).path("build");
        Path context = path(build.path("context"));
        if (!context.isAbsolute()) {
            throw Project.invalid(
                    "The service " + service + " is built from " + text(build.path("context")) + ".",
                    "Name a folder of the project, or an image.");
        }
        Map<String, String> arguments = new TreeMap<>();
        build.path("args")
                .propertyStream()
                .filter(entry -> !entry.getValue().isNull())
                .forEach(entry -> arguments.put(entry.getKey(), text(entry.getValue())));
        Path dockerfile;
        if (build.has("dockerfile_inline")) {
            dockerfile = files.copyOf(context.resolve("Dockerfile.outpost-" + service));
            FileTrees.write(dockerfile, text(build.path("dockerfile_inline")));
        } else {
            dockerfile = files.require(files.originalOf(context.resolve(text(build.path("dockerfile")))), "Dockerfile");
        }
        return new ImageSource(
                files.require(context, "build context"),
                dockerfile,
                arguments,
                build.optional("target").map(ComposeModel::text));
    }
}
