package dev.outpost.project.compose;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Json;
import dev.outpost.io.Program;
import dev.outpost.io.Sha256;
import dev.outpost.project.LeftOut;
import dev.outpost.project.Project;
import dev.outpost.project.Trust;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Gives a service its volumes, secrets and configs. The project's files come as read-only copies, and a folder for data becomes a
 * volume of the run's, so two runs share nothing and the checkout stays as it is.
 *
 * @param document gets the declarations
 */
record ServiceMounts(Project project, ComposeModel model, LeftOut leftOut, ObjectNode document) {
    void add(String name, JsonNode asked, ObjectNode service) {
        ArrayNode volumes = service.putArray("volumes");
        for (JsonNode mount : asked.path("volumes")) {
            switch (mount.path("type").asString("")) {
                case "tmpfs" -> volumes.add(mount);
                case "volume" -> volumes.add(declared(name, mount));
                case "bind" -> bind(name, mount).ifPresent(volumes::add);
                default -> leftOut.unsupported(name + "'s mount at " + ComposeModel.text(mount.path("target")));
            }
        }
        for (String kind : List.of("secrets", "configs")) {
            for (JsonNode use : asked.path(kind)) {
                String source = use.path("source").asString("");
                file(kind, source)
                        .ifPresentOrElse(
                                file -> volumes.add(readOnly(file, target(kind, use))),
                                () -> leftOut.add(
                                        name + "'s " + source + " among its " + kind,
                                        "That is no file of the project's, and no variable of the job's."));
            }
        }
    }

    private JsonNode declared(String service, JsonNode mount) {
        if (mount.has("source")) {
            String name = mount.path("source").asString("");
            JsonNode asked = model.json().path("volumes").path(name);
            boolean ofTheHost = asked.path("external").asBoolean(false)
                    || asked.has("driver_opts")
                    || !asked.path("driver").asString("local").equals("local");
            ObjectNode volume = ofTheHost && leftOut.allows(Trust.MOUNTS, service + "'s own volume " + name)
                    ? (ObjectNode) asked.deepCopy()
                    : Json.object();
            if (!volume.path("external").asBoolean(false)) {
                volume.remove("name");
            }
            document.withObjectProperty("volumes").set(name, volume);
        }
        return mount;
    }

    private Optional<JsonNode> bind(String service, JsonNode mount) {
        Path source = model.path(mount.path("source"));
        if (!source.startsWith(model.files().root())) {
            return leftOut.allows(Trust.MOUNTS, service + "'s mount of " + source)
                    ? Optional.of(((ObjectNode) mount.deepCopy()).put("source", escaped(source)))
                    : Optional.empty();
        }
        String target = mount.path("target").asString("");
        // A folder that holds only a file such as .gitkeep is meant for data.
        Optional<Path> copy = model.files()
                .take(source)
                .filter(path -> !Files.isDirectory(path)
                        || FileTrees.list(path).stream()
                                .anyMatch(
                                        file -> !file.getFileName().toString().matches("\\.(git)?keep|\\.gitignore")));
        if (copy.isEmpty() && Files.isRegularFile(source)) {
            leftOut.add(
                    model.files().root().relativize(source).toString(),
                    "Git ignores that, or it is a link. To give it to the services and the agent: --copy PATH");
        }
        return copy.map(file -> readOnly(file, target))
                .or(() -> Files.isRegularFile(source)
                        ? Optional.empty()
                        : Optional.of(Json.object().put("type", "volume").put("target", target)));
    }

    private Optional<Path> file(String kind, String name) {
        JsonNode asked = model.json().path(kind).path(name);
        if (asked.has("file")) {
            Path file = model.path(asked.path("file"));
            return model.files().take(file).or(() -> Optional.of(file).filter(any -> project.trusts(Trust.MOUNTS)));
        }
        return (asked.has("environment")
                        ? Optional.ofNullable(project.variables()
                                .get(asked.path("environment").asString("")))
                        : asked.optional("content").map(ComposeModel::text))
                .map(content -> {
                    Path file = project.scratch().resolve(kind).resolve(Sha256.of(name));
                    FileTrees.write(file, content);
                    return file;
                });
    }

    private static String target(String kind, JsonNode use) {
        String target = use.path("target").asString(use.path("source").asString(""));
        return target.startsWith("/") ? target : (kind.equals("secrets") ? "/run/secrets/" : "/") + target;
    }

    /** The copy lies in a private folder. Inside it, the service's user must be able to read, whatever the user's umask. */
    private JsonNode readOnly(Path file, String target) {
        ObjectNode mount = Json.object()
                .put("type", "bind")
                .put("source", escaped(file))
                .put("target", target)
                .put("read_only", true);
        if (file.startsWith(project.scratch())) {
            new Program(project.host().environment(), List.of("chmod", "-R", "a+rX", file.toString())).run();
            mount.putObject("bind").put("selinux", "z");
        }
        return mount;
    }

    private static String escaped(Path path) {
        return path.toString().replace("$", "$$");
    }
}
