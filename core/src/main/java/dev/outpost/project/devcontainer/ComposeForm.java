package dev.outpost.project.devcontainer;

import dev.outpost.io.Json;
import dev.outpost.project.ImageSource;
import dev.outpost.project.LeftOut;
import dev.outpost.project.Project;
import dev.outpost.project.ProjectFiles;
import dev.outpost.project.compose.Compose;
import dev.outpost.project.compose.ComposeModel;
import dev.outpost.project.compose.Services;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A devcontainer that is one service of some Compose files. The sandbox takes its place, and the others become the run's services. */
record ComposeForm(ComposeModel model, String service, Services.Wanted others) {
    static Optional<ComposeForm> of(Project project, DevcontainerFile file) {
        List<Path> files = DevcontainerFile.items(file.json().path("dockerComposeFile"))
                .map(file::resolve)
                .toList();
        if (files.isEmpty()) {
            return Optional.empty();
        }
        ProjectFiles own = new ProjectFiles(project, file.path());
        files.forEach(each -> own.require(each, "Compose file"));
        // What is left out of them is named when the services start.
        ComposeModel model = ComposeModel.read(project, Compose.find(project.client()), files, new LeftOut(project));
        String service = file.json().path("service").asString("");
        if (!model.json().path("services").has(service)) {
            throw Project.invalid(
                    file.path() + " names the service '" + service + "', which its Compose files lack.",
                    "Set \"service\" to one of: "
                            + String.join(", ", model.json().path("services").propertyNames()));
        }
        List<String> only = file.json()
                .path("runServices")
                .valueStream()
                .map(name -> name.asString(""))
                .toList();
        return Optional.of(new ComposeForm(
                model, service, new Services.Wanted(files, Optional.of(project.image()), Optional.of(service), only)));
    }

    private JsonNode own() {
        return model.json().path("services").path(service);
    }

    String image() {
        return ComposeModel.text(own().path("image"));
    }

    Optional<ImageSource> source() {
        return own().has("build") ? Optional.of(model.build(service)) : Optional.empty();
    }

    /** What the service asks for, in a devcontainer's words. Its mount of the project is the workspace. */
    JsonNode asEntry() {
        ObjectNode entry =
                Json.object().put("privileged", own().path("privileged").asBoolean(false));
        entry.set("capAdd", own().path("cap_add").deepCopy());
        entry.set("securityOpt", own().path("security_opt").deepCopy());
        ObjectNode environment = entry.putObject("containerEnv");
        own().path("environment")
                .propertyStream()
                .filter(variable -> !variable.getValue().isNull())
                .forEach(variable -> environment.put(variable.getKey(), ComposeModel.text(variable.getValue())));
        for (JsonNode mount : own().path("volumes")) {
            Path source = model.path(mount.path("source"));
            if (mount.path("type").asString("").equals("bind")
                    && !model.files().root().startsWith(source)) {
                entry.withArrayProperty("mounts")
                        .addObject()
                        .put("type", "bind")
                        .put("source", source.toString())
                        .put("target", ComposeModel.text(mount.path("target")))
                        .put("readonly", mount.path("read_only").asBoolean(false));
            }
        }
        return entry;
    }
}
