package dev.outpost.project;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Json;
import dev.outpost.io.Program;
import dev.outpost.provider.engine.Engine;
import dev.outpost.provider.engine.EngineClient;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Builds, pulls and inspects images with the user's engine. */
public record Images(Project project, EngineClient client) {
    public static final Duration PATIENCE = Duration.ofHours(1);

    private static final int LINES_SHOWN = 25;
    private static final List<String> PROXIES = List.of(
            "HTTP_PROXY",
            "HTTPS_PROXY",
            "FTP_PROXY",
            "ALL_PROXY",
            "http_proxy",
            "https_proxy",
            "ftp_proxy",
            "all_proxy");

    public Images(Project project) {
        this(project, project.client());
    }

    public Optional<JsonNode> find(String image) {
        Program.Exit exit = client.ask("image", "inspect", "--", image);
        return EngineClient.says(exit, "no such image|image not known|failed to find image")
                ? Optional.empty()
                : Json.MAPPER
                        .readTree(client.require("inspect the image " + image, exit))
                        .optional(0);
    }

    public JsonNode pulled(String image) {
        return find(image).orElseGet(() -> {
            project.news().accept("Pulling " + image + ".");
            require(
                    "pull the image " + image,
                    client.program(List.of("pull", "--quiet", "--", image))
                            .limit(PATIENCE)
                            .run());
            return find(image).orElseThrow();
        });
    }

    public static String id(JsonNode image) {
        return image.path("Id").asString("");
    }

    /** A build's steps use the engine's own network, which no egress rule binds. */
    public void requireMayBuild(String what) {
        if (project.hasEgressRule() && !project.trusts(Trust.BUILD_NETWORK)) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "The image of " + what + " has to be built, and the egress rule would not bind that build.",
                    "If you trust its files with the network: ‹--trust build-network›");
        }
    }

    /** Both engines hand the user's proxies to a build. These arguments withhold them if one has a password. */
    public Map<String, String> withheldProxies() {
        String proxies = Engine.dockerConfig(project.host())
                        .map(config -> config.path("proxies").toString())
                        .orElse("")
                + PROXIES.stream()
                        .flatMap(name -> project.host().variable(name).stream())
                        .collect(Collectors.joining());
        return proxies.contains("@") && !project.trusts(Trust.VARIABLES)
                ? PROXIES.stream().collect(Collectors.toMap(name -> name, name -> ""))
                : Map.of();
    }

    /** Builds a recipe of Outpost's own, which needs no other file. */
    public String build(String what, String tag, String dockerfile, String... options) {
        Path context = FileTrees.createPrivate(project.scratch().resolve("recipe"));
        FileTrees.write(context.resolve("Dockerfile"), dockerfile);
        return build(what, tag, context, context.resolve("Dockerfile"), List.of(options));
    }

    /** Returns the image's id, which stays right if another run builds under the same tag. */
    public String build(String what, String tag, Path context, Path dockerfile, List<String> options) {
        Path id = project.scratch().resolve("image-id");
        List<String> command = new ArrayList<>(
                List.of("build", "--force-rm", "--tag=" + tag, "--iidfile=" + id, "--file=" + dockerfile));
        command.addAll(options);
        command.add(context.toString());
        require(
                "build the image of " + what,
                client.program(command).limit(PATIENCE).run());
        return FileTrees.readIfPresent(id).strip();
    }

    /** The action completes "Docker could not". */
    public void require(String action, Program.Exit exit) {
        if (!exit.ok()) {
            throw new OutpostException(
                    ErrorCode.IMAGE_MISSING,
                    client.engine().title + " could not " + action + ":\n" + lastLines(exit),
                    "Mend that, and start the run again.");
        }
    }

    public static String lastLines(Program.Exit exit) {
        List<String> lines = (exit.text() + "\n" + exit.error())
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("    at "))
                .toList();
        return String.join("\n", lines.subList(Math.max(0, lines.size() - LINES_SHOWN), lines.size()));
    }
}
