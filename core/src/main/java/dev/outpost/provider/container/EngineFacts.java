package dev.outpost.provider.container;

import dev.outpost.io.Program;
import dev.outpost.provider.engine.Engine;
import dev.outpost.provider.engine.EngineClient;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What decides who owns the files in a mount.
 *
 * @param user the {@code uid:gid} inside a container that is the host's user outside it
 * @param namespace the {@code --userns} that makes it so
 * @param elsewhere the engine's address, if it is on another machine
 * @param desktop whether it is Docker Desktop
 */
record EngineFacts(
        String user, Optional<String> namespace, Optional<String> elsewhere, boolean desktop, boolean rootless) {
    private static final Pattern THIS_MACHINE = Pattern.compile(
            "(unix|fd|npipe):.*|/.*|(\\w+://)?([^/]*@)?(localhost|127\\.[0-9.]+|\\[::1]|)([:/]\\d.*|/.*)?");
    private static final boolean LINUX = "Linux".equals(System.getProperty("os.name"));

    static EngineFacts ask(EngineClient client) {
        // Java's own UnixSystem answers 0 for a user who has no passwd entry.
        Program.Exit ids = new Program(
                        Map.of("PATH", "/usr/bin:/bin:" + client.environment().getOrDefault("PATH", "")), List.of("id"))
                .run();
        Matcher own = Pattern.compile("=(\\d+).*?=(\\d+)").matcher(ids.text());
        if (!own.find()) {
            throw new OutpostException(
                    ErrorCode.HOST_FAILED, "The program 'id' did not name the user: " + ids.error(), "Repair it.");
        }
        String user = own.group(1) + ":" + own.group(2);
        return client.engine() == Engine.DOCKER ? docker(client, user) : podman(client, user);
    }

    private static EngineFacts docker(EngineClient client, String user) {
        Program.Exit exit =
                client.ask("info", "--format", "{{.SecurityOptions}} {{.OperatingSystem}} {{.KernelVersion}}");
        if (EngineClient.says(exit, "can't evaluate field SecurityOptions")) {
            throw new OutpostException(
                    ErrorCode.PROVIDER_UNAVAILABLE,
                    "The 'docker' on your PATH is Podman.",
                    "Choose it by its own name: ‹--sandbox podman›");
        }
        // Some clients exit with 0 when the engine is silent, and only "version" then says why.
        if (!exit.ok() || exit.text().strip().equals("[]")) {
            Program.Exit version = client.ask("version");
            throw client.failure("describe itself", version.ok() ? exit : version);
        }
        String info = exit.text();
        // Both of these show the user's files as root's. Desktop on macOS and on WSL does not.
        boolean userIsRoot = info.contains("name=rootless")
                || (LINUX && info.contains("Docker Desktop") && !info.contains("microsoft"));
        Optional<String> url = Engine.DOCKER
                .url(client.environment())
                .or(() -> Engine.DOCKER
                        .connectionName(client.environment())
                        .filter(context -> !context.equals("default"))
                        .map(context -> client.require(
                                "describe its context",
                                client.ask(
                                        "context",
                                        "inspect",
                                        "--format",
                                        "{{.Endpoints.docker.Host}}",
                                        "--",
                                        context))));
        return new EngineFacts(
                userIsRoot ? "0:0" : user,
                info.contains("name=userns") ? Optional.of("host") : Optional.empty(),
                elsewhere(url),
                info.contains("Docker Desktop"),
                info.contains("name=rootless"));
    }

    private static EngineFacts podman(EngineClient client, String user) {
        Optional<String> url = Engine.PODMAN.url(client.environment());
        Optional<String> connection = Engine.PODMAN.connectionName(client.environment());
        // "podman info" is slow, and a Podman without a service is rootless just when its user is not root.
        boolean rootless = !user.startsWith("0:");
        if (!LINUX || url.isPresent() || connection.isPresent()) {
            rootless = Boolean.parseBoolean(
                    client.require("describe itself", client.ask("info", "--format", "{{.Host.Security.Rootless}}")));
            url = url.or(() -> connectionUrl(client, connection));
        }
        return new EngineFacts(
                user, rootless ? Optional.of("keep-id") : Optional.empty(), elsewhere(url), false, rootless);
    }

    private static Optional<String> connectionUrl(EngineClient client, Optional<String> name) {
        Program.Exit exit = client.ask("system", "connection", "list", "--format", "{{.Name}}\t{{.Default}}\t{{.URI}}");
        return client.require("list its connections", exit)
                .lines()
                .map(line -> line.split("\t"))
                .filter(row -> row.length == 3 && name.map(row[0]::equals).orElse(row[1].equals("true")))
                .map(row -> row[2])
                .findFirst();
    }

    private static Optional<String> elsewhere(Optional<String> url) {
        return url.filter(THIS_MACHINE.asMatchPredicate().negate()).map(Engine::withoutPassword);
    }
}
