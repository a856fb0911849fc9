package dev.outpost.project.compose;

import dev.outpost.io.Program;
import dev.outpost.provider.engine.EngineClient;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The user's Compose, of version 2 or later. It gets none of the host's variables but those that lead to the engine. */
public final class Compose {
    private static final Pattern OF_THE_CLIENT =
            Pattern.compile("PATH|HOME|DOCKER_.*|SSH_AUTH_SOCK|XDG_RUNTIME_DIR|DBUS_SESSION_BUS_ADDRESS");

    private final List<String> command;
    private final Map<String, String> environment;
    private final String version;

    private Compose(List<String> command, Map<String, String> environment, String version) {
        this.command = command;
        this.environment = environment;
        this.version = version;
    }

    public static Compose find(EngineClient client) {
        Map<String, String> environment = new HashMap<>(client.environment());
        environment.keySet().removeIf(OF_THE_CLIENT.asMatchPredicate().negate());
        for (List<String> command : List.of(List.of("docker", "compose"), List.of("docker-compose"))) {
            if (Program.find(environment, command.get(0)).isPresent()) {
                Program.Exit version = new Compose(command, environment, "")
                        .program(Map.of(), List.of("version", "--short"))
                        .limit(EngineClient.LIMIT)
                        .run();
                // Some builds call their version "dev".
                if (version.ok() && version.text().strip().matches("(?!v?[01]\\.)\\S+")) {
                    return new Compose(command, environment, version.text().strip());
                }
            }
        }
        throw new OutpostException(
                ErrorCode.PROVIDER_UNAVAILABLE,
                "Services need Docker Compose 2 or later, and neither 'docker compose' nor 'docker-compose' is that.",
                "Install it; it works with Podman too. Or do without: ‹--services none›");
    }

    public String version() {
        return version;
    }

    /** For reading files, which may quote any variable that it has. */
    Program reading(Map<String, String> trusted, List<String> arguments) {
        Map<String, String> few = new HashMap<>(environment);
        few.keySet().retainAll(Set.of("PATH", "HOME", "DOCKER_CONFIG"));
        return new Compose(command, few, version).program(trusted, arguments).limit(EngineClient.LIMIT);
    }

    Program program(Map<String, String> more, List<String> arguments) {
        Map<String, String> all = new HashMap<>(environment);
        all.putAll(more);
        return new Program(
                        all, Stream.concat(command.stream(), arguments.stream()).toList())
                .in(Path.of("/"));
    }
}
