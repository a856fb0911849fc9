package dev.outpost.project.compose;

import static java.util.Objects.requireNonNull;

import dev.outpost.io.Durations;
import dev.outpost.io.Json;
import dev.outpost.io.Program;
import dev.outpost.io.Threads;
import dev.outpost.project.Images;
import dev.outpost.provider.engine.Companions;
import dev.outpost.provider.engine.Engine;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Starts the containers that Compose has made, in the order of their dependencies. One that fails ends the wait, with its log.
 * Compose could not wait for them on Podman 4, whose description of a closed network it cannot read.
 */
record Readiness(Companions companions) {
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final Duration PAUSE = Duration.ofMillis(200);
    private static final String SERVICE = "/Config/Labels/com.docker.compose.service";

    private static final String REMEDY = "Mend the service, or do without: ‹--services none›";

    private enum Stage {
        CREATED,
        STARTED,
        READY,
        DONE
    }

    /** The containers of the services, by their names in the file. */
    Map<String, JsonNode> services() {
        List<String> ids = companions.containers();
        Map<String, JsonNode> services = new TreeMap<>();
        if (!ids.isEmpty()) {
            Program.Exit exit = companions
                    .client()
                    .change(Stream.concat(Stream.of("container", "inspect"), ids.stream())
                            .toList());
            Json.MAPPER
                    .readTree(companions.client().require("inspect the services", exit))
                    .valueStream()
                    .filter(container -> !container.at(SERVICE).isMissingNode())
                    .forEach(container -> services.put(container.at(SERVICE).asString(), container));
        }
        return services;
    }

    /** Returns when each is healthy, or has done its job and ended with status 0. */
    void startAll(JsonNode declared) {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (true) {
            Map<String, JsonNode> services = services();
            Map<String, Stage> stages = stages(services);
            List<String> due = stages.keySet().stream()
                    .filter(name -> stages.get(name) == Stage.CREATED
                            && declared.path(name)
                                    .path("depends_on")
                                    .propertyStream()
                                    .allMatch(needed -> allows(
                                            stages.getOrDefault(needed.getKey(), Stage.DONE), needed.getValue())))
                    .toList();
            if (stages.values().stream().allMatch(stage -> stage.compareTo(Stage.READY) >= 0)) {
                return;
            }
            if (!due.isEmpty()) {
                start(due, services);
            } else if (Instant.now().isAfter(deadline)) {
                throw tooSlow(stages, declared);
            } else {
                Threads.sleep(PAUSE);
            }
        }
    }

    private static boolean allows(Stage stage, JsonNode dependency) {
        return stage.compareTo(
                        switch (dependency.path("condition").asString("")) {
                            case "service_healthy" -> Stage.READY;
                            case "service_completed_successfully" -> Stage.DONE;
                            default -> Stage.STARTED;
                        })
                >= 0;
    }

    private void start(List<String> names, Map<String, JsonNode> services) {
        Program.Exit exit = companions
                .client()
                .change(Stream.concat(
                                Stream.of("start"),
                                names.stream()
                                        .map(name -> requireNonNull(services.get(name))
                                                .path("Id")
                                                .asString()))
                        .toList());
        if (!exit.ok()) {
            throw new OutpostException(
                    ErrorCode.SETUP_FAILED,
                    "Not all of these services could be started: " + String.join(", ", names) + ".\n" + exit.error(),
                    REMEDY);
        }
    }

    private OutpostException tooSlow(Map<String, Stage> stages, JsonNode declared) {
        String late = " after " + Durations.format(PATIENCE);
        return stages.keySet().stream()
                .filter(name -> stages.get(name) == Stage.STARTED)
                .findFirst()
                .map(name -> failure(name, "is not healthy" + late))
                .orElseGet(() -> failure(
                        declared.valueStream()
                                .flatMap(service -> service.path("depends_on").propertyStream())
                                .filter(needed -> stages.get(needed.getKey()) == Stage.READY
                                        && !allows(Stage.READY, needed.getValue()))
                                .findFirst()
                                .orElseThrow()
                                .getKey(),
                        "has not ended" + late));
    }

    void requireNoFailure() {
        stages(services());
    }

    /** Fails if a service has. */
    private Map<String, Stage> stages(Map<String, JsonNode> services) {
        Map<String, Stage> stages = new TreeMap<>();
        services.forEach((name, container) -> stages.put(name, stage(name, container)));
        return stages;
    }

    private Stage stage(String name, JsonNode container) {
        JsonNode state = container.path("State");
        if (state.path("Status").asString("").matches("exited|stopped|dead")) {
            int status = state.path("ExitCode").asInt(1);
            if (status != 0) {
                throw failure(name, "exited with status " + status);
            }
            return Stage.DONE;
        }
        if (state.path("Status").asString("").matches("created|configured|initialized")) {
            return Stage.CREATED;
        }
        String health = health(container).path("Status").asString("");
        if (health.equals("unhealthy")) {
            throw failure(name, "is unhealthy");
        }
        if (!hasCheck(container) || health.equals("healthy")) {
            return Stage.READY;
        }
        if (companions.client().engine() == Engine.PODMAN) {
            // Without systemd nothing else runs it. Each failure uses up a retry, and those are counted in seconds.
            Threads.sleep(Duration.ofSeconds(1).minus(PAUSE));
            companions.client().ask("healthcheck", "run", container.path("Id").asString());
        }
        return Stage.STARTED;
    }

    static boolean hasCheck(JsonNode container) {
        return !container.at("/Config/Healthcheck/Test/0").asString("NONE").equals("NONE");
    }

    private static JsonNode health(JsonNode container) {
        return container.path("State").path(container.path("State").has("Health") ? "Health" : "Healthcheck");
    }

    private OutpostException failure(String name, String what) {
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
                REMEDY);
    }
}
