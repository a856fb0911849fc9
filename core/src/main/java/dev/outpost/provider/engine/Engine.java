package dev.outpost.provider.engine;

import dev.outpost.io.Json;
import dev.outpost.provider.Host;
import dev.outpost.provider.Locator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The two container engines, and how each one's client is told where its engine is. */
public enum Engine {
    DOCKER("docker", "Docker", "DOCKER_HOST", "DOCKER_CONTEXT"),
    PODMAN("podman", "Podman", "CONTAINER_HOST", "CONTAINER_CONNECTION");

    public final String program;
    public final String title;
    private final String urlVariable;
    private final String nameVariable;

    Engine(String program, String title, String urlVariable, String nameVariable) {
        this.program = program;
        this.title = title;
        this.urlVariable = urlVariable;
        this.nameVariable = nameVariable;
    }

    /** Whether the provider of this name is one of the two. */
    public static boolean isEngine(String provider) {
        return Stream.of(values()).anyMatch(engine -> engine.program.equals(provider));
    }

    public static Engine named(String program) {
        return valueOf(program.toUpperCase(Locale.ROOT));
    }

    /** The engine that the host's client would use now, as details of a locator. */
    public Map<String, String> address(Host host) {
        Optional<String> url = url(host.environment());
        if (url.isPresent()) {
            return Map.of(urlVariable, withoutPassword(url.get()));
        }
        // An empty name stands for Podman's default, whatever the variables of a later process say.
        String name = host.variable(nameVariable)
                .orElseGet(() -> this == PODMAN
                        ? ""
                        : dockerConfig(host)
                                .map(config -> config.path("currentContext").asString(""))
                                .filter(context -> !context.isEmpty())
                                .orElse("default"));
        return Map.of(nameVariable, name);
    }

    /** The host's environment, pointed at the locator's engine. */
    public Map<String, String> environment(Host host, Locator locator) {
        Map<String, String> environment = new HashMap<>(host.environment());
        String url = locator.details().get(urlVariable);
        String name = locator.details().get(nameVariable);
        if (url != null) {
            environment.remove(nameVariable);
            environment.merge(
                    urlVariable, url, (own, recorded) -> withoutPassword(own).equals(recorded) ? own : recorded);
        } else if (name != null) {
            environment.remove(urlVariable);
            environment.compute(nameVariable, (key, own) -> name.isEmpty() ? null : name);
        }
        return environment;
    }

    public Optional<String> url(Map<String, String> environment) {
        return Optional.ofNullable(environment.get(urlVariable)).filter(value -> !value.isBlank());
    }

    public Optional<String> connectionName(Map<String, String> environment) {
        return Optional.ofNullable(environment.get(nameVariable)).filter(value -> !value.isBlank());
    }

    /** Empty when the file is missing or broken: the client then uses its defaults too. */
    public static Optional<JsonNode> dockerConfig(Host host) {
        Optional<Path> directory = host.variable("DOCKER_CONFIG")
                .or(() -> host.variable("HOME").map(home -> home + "/.docker"))
                .map(Path::of);
        try {
            if (directory.isEmpty()) {
                return Optional.empty();
            }
            String text = Files.readString(directory.get().resolve("config.json"));
            return Json.parseObject(text);
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    public static String withoutPassword(String text) {
        return text.replaceAll("(://[^:/@\\s]*):[^/\\s]*@", "$1@");
    }
}
