package dev.outpost.project.compose;

import dev.outpost.io.FileTrees;
import dev.outpost.io.HostFailures;
import dev.outpost.io.Threads;
import dev.outpost.provider.engine.EngineClient;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The Docker API of the user's Podman, for Compose. Unless they have named a socket, Podman serves one until this is closed or left idle. */
final class PodmanSocket implements AutoCloseable {
    private final String url;
    private @Nullable Path folder;
    private @Nullable Process service;

    PodmanSocket(EngineClient client) {
        Optional<String> named = client.engine().url(client.environment());
        if (named.isPresent()) {
            url = named.get();
            return;
        }
        // A socket's path must be short.
        folder = FileTrees.createTemporary();
        Path socket = folder.resolve("api");
        url = "unix://" + socket;
        try {
            service = client.program(List.of("system", "service", "--time=30", url))
                    .builder()
                    .redirectInput(new File("/dev/null"))
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(folder.resolve("log").toFile())
                    .start();
            while (Files.notExists(socket)) {
                if (!service.isAlive()) {
                    throw new OutpostException(
                            ErrorCode.PROVIDER_UNAVAILABLE,
                            "Podman does not serve its API for Compose: "
                                    + FileTrees.readIfPresent(folder.resolve("log"))
                                            .strip(),
                            "Set CONTAINER_HOST to the socket of your Podman machine.");
                }
                Threads.sleep(Duration.ofMillis(20));
            }
        } catch (IOException | RuntimeException e) {
            close();
            throw HostFailures.from(e);
        }
    }

    Map<String, String> variables() {
        return Map.of("DOCKER_HOST", url, "DOCKER_CONTEXT", "");
    }

    @Override
    public void close() {
        Optional.ofNullable(service).ifPresent(Process::destroy);
        Optional.ofNullable(folder).ifPresent(FileTrees::delete);
    }
}
