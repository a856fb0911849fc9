package dev.outpost.support;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Json;
import dev.outpost.io.Program;
import dev.outpost.io.Scripts;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A real Gitea on the loopback, with the repository {@code owner/shop} as the user's remote, and a second user, {@code reader}. */
public final class Gitea implements AutoCloseable {
    private final Scratch user;
    private final Process server;
    private final String site;
    private final Map<String, String> tokens = new HashMap<>();

    public Gitea(Scratch user) throws IOException {
        this.user = user;
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        site = "http://127.0.0.1:" + port;
        Path home = user.directory().resolve("gitea");
        FileTrees.write(home.resolve("app.ini"), """
            [server]
            HTTP_ADDR = 127.0.0.1
            HTTP_PORT = %d
            ROOT_URL = %s/
            DISABLE_SSH = true
            OFFLINE_MODE = true
            [database]
            DB_TYPE = sqlite3
            [security]
            INSTALL_LOCK = true
            [cron.update_checker]
            ENABLED = false
            """.formatted(port, site));
        String gitea =
                "env HOME=%1$s %2$s/gitea -w %1$s -c %1$s/app.ini ".formatted(home, Lab.require("OUTPOST_TEST_FORGES"));
        user.sh(gitea + "migrate");
        for (String name : List.of("owner", "reader")) {
            user.sh(gitea
                    + "admin user create --username %1$s --password a-fake-password --email %1$s@example.com --must-change-password=false"
                            .formatted(name));
            tokens.put(
                    name,
                    user.sh(gitea + "admin user generate-access-token -u " + name + " --scopes all --raw")
                            .strip());
        }
        server = new Program(user.environment(), List.of("sh", "-c", "exec " + gitea + "web"))
                .builder()
                .redirectErrorStream(true)
                .redirectOutput(home.resolve("log").toFile())
                .start();
    }

    /** Waits for the server, and sets the user up as people do: with a credential helper for Git, and a token for the API. */
    public void connect() {
        Await.until(
                "Gitea answers",
                () -> user.sh("curl -s -o /dev/null -w '%{http_code}' " + site + "/api/v1/version || :")
                        .equals("200"));
        api("owner", "user/repos", Json.object().put("name", "shop"));
        user.sh("git config --global credential.helper store; echo " + site.replace("://", "://owner:a-fake-password@")
                + " > ~/.git-credentials");
        user.sh("git remote add origin " + site + "/owner/shop.git; git push -qu origin main");
        user.environment().put("GITEA_TOKEN", tokens.get("owner"));
    }

    public String site() {
        return site;
    }

    /** A GET, or with a body a POST. It must succeed. */
    public JsonNode api(String as, String path, @Nullable JsonNode body) {
        return Json.MAPPER.readTree(
                user.sh("curl -sS --fail-with-body -H 'Content-Type: application/json' -H 'Authorization: token "
                        + tokens.get(as) + "' " + (body == null ? "" : "-d " + Scripts.quote(body.toString()) + " ")
                        + Scripts.quote(site + "/api/v1/" + path)));
    }

    @Override
    public void close() {
        server.destroyForcibly().onExit().join();
    }
}
