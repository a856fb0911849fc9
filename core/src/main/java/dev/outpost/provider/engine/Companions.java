package dev.outpost.provider.engine;

import dev.outpost.io.Program;
import dev.outpost.io.Scripts;
import dev.outpost.io.Threads;
import dev.outpost.provider.Host;
import dev.outpost.provider.Locator;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * The containers, networks and volumes that live beside one sandbox. Each carries a label with the sandbox's name, which is
 * recorded before any of them exists.
 */
public record Companions(EngineClient client, String sandbox) {
    public static final String LABEL = "dev.outpost.companion";

    private static final String WATCH = Scripts.load(Companions.class, "watch.sh");
    private static final String GONE = "no such|not found|already in progress";

    public static Companions of(Host host, String provider, Locator sandbox) {
        return new Companions(EngineClient.of(host, provider, sandbox), sandbox.name());
    }

    /** As {@code --label} takes it. */
    public String label() {
        return LABEL + "=" + sandbox;
    }

    /** The argument by which Compose, and whoever ends it, knows the sandbox. */
    public String project() {
        return "--project-name=" + sandbox;
    }

    /** Their ids, running or not. */
    public List<String> containers() {
        return list("ps", "--all");
    }

    /** Leaves a process on the host that stops the containers when the sandbox stops, also if Outpost has died by then. */
    public void stopWithTheSandbox() {
        try {
            new Program(
                            client.environment(),
                            List.of("sh", "-c", WATCH, "outpost-watch", client.engine().program, sandbox, label()))
                    .in(Path.of("/"))
                    .builder()
                    .redirectInput(new File("/dev/null"))
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Call this before the sandbox is removed, since one may share its network. A dead owner's Compose may still be making more. */
    public void removeContainers() {
        ProcessHandle.allProcesses()
                .filter(process ->
                        process.info().arguments().stream().flatMap(Stream::of).anyMatch(project()::equals))
                .forEach(compose -> {
                    compose.destroyForcibly();
                    compose.onExit()
                            .completeOnTimeout(compose, 5, TimeUnit.SECONDS)
                            .join();
                });
        List<String> left = containers();
        for (int tries = 0; !left.isEmpty(); tries++, left = containers()) {
            if (tries == 20) {
                throw new OutpostException(
                        ErrorCode.PROVIDER_UNAVAILABLE,
                        client.engine().title + " does not remove the services of " + sandbox + ".",
                        "Check it with: outpost doctor");
            }
            Threads.sleep(Duration.ofMillis(50L * tries));
            remove(
                    left,
                    client.engine() == Engine.PODMAN
                            ? List.of("rm", "--force", "--volumes", "--time=0")
                            : List.of("rm", "--force", "--volumes"));
        }
    }

    /** Call this once the sandbox is gone. */
    public void removeNetworksAndVolumes() {
        remove(list("network", "ls"), List.of("network", "rm"));
        removeVolumes(list("volume", "ls"));
    }

    public void removeVolumes(List<String> names) {
        remove(names, List.of("volume", "rm"));
    }

    private List<String> list(String... command) {
        return client.require(
                        "list what belongs to " + sandbox,
                        client.change(
                                Stream.concat(Stream.of(command), Stream.of("--quiet", "--filter", "label=" + label()))
                                        .toList()))
                .lines()
                .filter(line -> !line.isBlank())
                .toList();
    }

    private void remove(List<String> names, List<String> command) {
        if (!names.isEmpty()) {
            Program.Exit exit = client.change(
                    Stream.concat(command.stream(), names.stream()).toList());
            if (!EngineClient.says(exit, GONE)) {
                client.require("remove what belongs to " + sandbox, exit);
            }
        }
    }
}
