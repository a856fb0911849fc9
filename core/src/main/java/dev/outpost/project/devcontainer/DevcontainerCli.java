package dev.outpost.project.devcontainer;

import static java.util.Objects.requireNonNull;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Json;
import dev.outpost.io.Program;
import dev.outpost.project.ImageSource;
import dev.outpost.project.Images;
import dev.outpost.project.Project;
import dev.outpost.project.ProjectFiles;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** The reference {@code devcontainer} CLI, which builds an image with its Features. It sees only copies, and a file that Outpost has written. */
record DevcontainerCli(Project project, ProjectFiles files, Images images) {
    private static final String PROGRAM = "devcontainer";
    private static final Pattern NEEDED = Pattern.compile(
            "PATH|HOME|USER|TMPDIR|DOCKER_.*|CONTAINERS?_.*|REGISTRY_AUTH_FILE|XDG_.*|DBUS_SESSION_BUS_ADDRESS|SSH_AUTH_SOCK|NODE_EXTRA_CA_CERTS|(?i:(https?|no)_proxy)");

    /** Writes the CLI's file, copies what it names, and returns its path. */
    Path configure(DevcontainerFile file, Optional<ImageSource> source, String image) {
        ObjectNode config = Json.object();
        Path copy = files.copyOf(file.path());
        Path folder = requireNonNull(copy.getParent());
        Stream.of("features", "overrideFeatureInstallOrder", "containerUser", "remoteUser")
                .filter(file.json()::has)
                .forEach(key -> config.set(key, file.json().get(key)));
        Path dockerfile = source.map(ImageSource::dockerfile).orElseGet(() -> {
            Path own = folder.resolve("outpost-image/Dockerfile");
            FileTrees.write(own, "FROM " + image + "\n");
            return own;
        });
        ObjectNode build = config.putObject("build")
                .put("dockerfile", folder.relativize(dockerfile).toString())
                .put(
                        "context",
                        "./"
                                + folder.relativize(
                                        source.map(ImageSource::context).orElse(dockerfile.getParent())));
        ObjectNode arguments = build.putObject("args");
        images.withheldProxies().forEach(arguments::put);
        source.ifPresent(asked -> asked.arguments().forEach(arguments::put));
        source.flatMap(ImageSource::target).ifPresent(stage -> build.put("target", stage));
        file.json().path("features").propertyNames().stream()
                .filter(name -> name.matches("[./].*"))
                .forEach(name -> {
                    files.require(file.resolve(Json.MAPPER.stringNode(name)), "Feature");
                    // One Feature may depend on its neighbours.
                    files.take(files.root().resolve(".devcontainer"));
                });
        files.take(
                file.path().resolveSibling(file.path().getFileName().toString().replace(".json", "-lock.json")));
        if (config.toString().matches("(?s).*\\$\\{(localEnv|env)\\b.*")) {
            throw Project.invalid(file.path() + " has a variable inside another, or in a key.", "Write it plainly.");
        }
        // The CLI takes only these two names.
        Path named = copy.getFileName().toString().equals(".devcontainer.json")
                ? copy
                : copy.resolveSibling("devcontainer.json");
        FileTrees.write(named, config.toString());
        return named;
    }

    void build(Path config, String tag) {
        Map<String, String> environment = new HashMap<>(images.client().environment());
        environment.keySet().removeIf(NEEDED.asMatchPredicate().negate());
        if (Program.find(environment, PROGRAM).isEmpty()) {
            throw new OutpostException(
                    ErrorCode.PROVIDER_UNAVAILABLE,
                    "The devcontainer has to be built, and the program '" + PROGRAM + "' is not on the PATH.",
                    "Install it: npm install -g @devcontainers/cli");
        }
        Program.Exit exit = new Program(
                        environment,
                        List.of(
                                PROGRAM,
                                "build",
                                "--workspace-folder",
                                files.copyOf(files.root()).toString(),
                                "--config",
                                config.toString(),
                                "--docker-path",
                                images.client().engine().program,
                                "--image-name",
                                tag))
                .in(project.scratch())
                .limit(Images.PATIENCE)
                .run();
        if (!exit.ok()) {
            throw new OutpostException(
                    ErrorCode.IMAGE_MISSING,
                    "The devcontainer could not be built:\n" + files.withOriginals(Images.lastLines(exit)),
                    "Mend that, or do without: ‹--no-devcontainer›");
        }
    }
}
