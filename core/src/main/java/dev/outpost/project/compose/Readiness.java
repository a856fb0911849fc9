package dev.outpost.project.compose;

import static java.util.Objects.requireNonNull;

import dev.outpost.io.Json;
import dev.outpost.project.Images;
import dev.outpost.provider.engine.Companions;
import dev.outpost.provider.engine.Engine;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Watches a sandbox's services start. One that fails ends the wait, with its log. */
record Readiness(Companions companions) {
    private static final String SERVICE = "/Config/Labels/com.docker.compose.service";

    /** The containers of the services, by their names in the file. */
    Map<String, JsonNode> services() {
        List<String> ids = companions.containers();
        Map<String, JsonNode> services = new TreeMap<>();
        if (!ids.isEmpty()) {
            companions
                    .client()
                    .change(Stream.concat(Stream.of("inspect", "--format", "{{json .}}"), ids.stream())
                            .toList())
                    .text()
                    .lines()
                    .flatMap(line -> Json.parseObject(line).stream())
                    .filter(container -> !container.at(SERVICE).isMissingNode())
                    .forEach(container -> services.put(container.at(SERVICE).asString(), container));
        }
        return services;
    }

    /** The services that are not ready yet. One that has ended with status 0 has done its job. */
    List<String> pending() {
        List<String> pending = new ArrayList<>();
        services().forEach((name, container) -> {
            JsonNode state = container.path("State");
            String health = health(container).path("Status").asString("");
            boolean ended = state.path("Status").asString("").matches("exited|stopped|dead");
            if (ended ? state.path("ExitCode").asInt(1) != 0 : health.equals("unhealthy")) {
                throw failure(
                        name,
                        ended ? "exited with status " + state.path("ExitCode").asInt(1) : "is unhealthy");
            }
            if (!ended
                    && (!state.path("Running").asBoolean(false)
                            || (hasCheck(container) && !health.equals("healthy")))) {
                pending.add(name);
                if (companions.client().engine() == Engine.PODMAN) {
                    // Without systemd nothing else runs it.
                    companions
                            .client()
                            .ask("healthcheck", "run", container.path("Id").asString());
                }
            }
        });
        return pending;
    }

    static boolean hasCheck(JsonNode container) {
        return !container.at("/Config/Healthcheck/Test/0").asString("NONE").equals("NONE");
    }

    private static JsonNode health(JsonNode container) {
        return container.path("State").path(container.path("State").has("Health") ? "Health" : "Healthcheck");
    }

    OutpostException failure(String name, String what) {
        JsonNode container = requireNonNull(services().get(name));
        String log = Images.lastLines(companions
                .client()
                .ask("logs", "--tail", "50", container.path("Id").asString()));
        String check = health(container)
                .path("Log")
                .valueStream()
                .reduce((earlier, later) -> later)
                .map(last -> last.path("Output").asString("").strip())
                .orElse("");
        return new OutpostException(
                ErrorCode.SETUP_FAILED,
                "The service " + name + " " + what + "."
                        + (log.isEmpty() ? " Its log is empty." : " Its log ends:\n" + log)
                        + (check.isEmpty() ? "" : "\nIts health check said: " + check),
                "Mend the service, or do without: ‹--services none›");
    }
}
