package dev.outpost.project.devcontainer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Json;
import dev.outpost.io.Lock;
import dev.outpost.io.Scripts;
import dev.outpost.io.Sha256;
import dev.outpost.project.ImageSource;
import dev.outpost.project.Images;
import dev.outpost.project.Project;
import dev.outpost.project.ProjectFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Makes the image of a devcontainer's sandboxes, and makes it again only when its files change. */
record DevcontainerImage(Project project, ProjectFiles files, Images images) {

    private static final String FIT = Scripts.load(DevcontainerImage.class, "fit.sh");

    /** Returns the engine's description of it. The image is the one to start from if there is no source. */
    JsonNode of(DevcontainerFile file, Optional<ImageSource> source, String image) {
        if (source.isEmpty() && !image.matches("\\w[\\w./:@-]*")) {
            throw Project.invalid(
                    "'" + image + "' in " + file.path() + " is not the name of an image.",
                    "Write it like debian:trixie.");
        }
        String name = project.nameFor(file.path());
        Path stamp = project.host().stateDirectory().resolve("images").resolve(name);
        Lock building = Lock.acquire(stamp.resolveSibling("devcontainer.lock"));
        try (building) {
            boolean builds = source.isPresent() || !file.json().path("features").isEmpty();
            DevcontainerCli cli = new DevcontainerCli(project, files, images);
            Path config = cli.configure(file, source, image);
            String folder = file.json()
                    .path("workspaceFolder")
                    .asString("/workspaces/" + project.root().getFileName());
            String key = Sha256.of(String.join(
                    "\0", files.checksum(), source.isPresent() ? "" : Images.id(images.pulled(image)), folder, FIT));
            return Optional.of(FileTrees.readIfPresent(stamp))
                    .filter(text -> text.startsWith(key + " "))
                    .flatMap(text -> images.find(text.substring(key.length() + 1)))
                    .orElseGet(() -> {
                        String base = builds ? "localhost/outpost-devcontainer:" + name + "-base" : image;
                        if (builds) {
                            images.requireMayBuild("the devcontainer");
                            project.news()
                                    .accept(
                                            "Building the devcontainer's image. Later runs reuse it until its files change.");
                            cli.build(config, base);
                        }
                        String id = fitted(file, base, folder, "localhost/outpost-devcontainer:" + name);
                        FileTrees.replace(stamp, (key + " " + id).getBytes(UTF_8));
                        return images.find(id).orElseThrow();
                    });
        }
    }

    /** A sandbox runs as the host's user, who must be able to do what the devcontainer's user could. */
    private String fitted(DevcontainerFile file, String base, String folder, String tag) {
        JsonNode image = images.pulled(base);
        if (!image.at("/Config/OnBuild").isEmpty()) {
            throw Project.invalid(
                    "The devcontainer's image has ONBUILD steps.", "Name it in a Dockerfile's FROM line instead.");
        }
        List<JsonNode> entries =
                Stream.concat(metadata(image).stream(), Stream.of(file.json())).toList();
        String user = Stream.of("remoteUser", "containerUser")
                .flatMap(
                        key -> entries.stream()
                                .flatMap(entry -> entry.optional(key).stream())
                                .reduce((earlier, later) -> later)
                                .stream())
                .findFirst()
                .orElse(image.at("/Config/User"))
                .asString("")
                .replaceFirst(":.*", "");
        String run = Json.MAPPER.writeValueAsString(
                List.of("/bin/sh", "-c", FIT, "fit", user.isEmpty() ? "root" : user, folder));
        return images.build(
                "the devcontainer",
                tag,
                "FROM " + base + "\nUSER root\nRUN " + run + "\nENV PATH=$PATH:" + AgentTools.PATH + "\n",
                "--network=none");
    }

    /** What the base image and each Feature add to the file. */
    static List<JsonNode> metadata(JsonNode image) {
        return Json.parseObject("{\"all\":"
                        + image.at("/Config/Labels/devcontainer.metadata").asString("[]") + "}")
                .stream()
                .flatMap(json -> DevcontainerFile.items(json.path("all")))
                .toList();
    }
}
