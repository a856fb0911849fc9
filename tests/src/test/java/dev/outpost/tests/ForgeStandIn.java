package dev.outpost.tests;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.outpost.io.Json;
import dev.outpost.support.Lab;
import dev.outpost.support.Scratch;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A stand-in for the pull requests of GitHub Enterprise and the merge requests of GitLab, written from their REST manuals. It
 * serves HTTPS on the loopback to the real {@code gh} and {@code glab}. The commits go to a bare repository beside the user's.
 */
final class ForgeStandIn implements AutoCloseable {
    private static final String TOKEN = "a-fake-token-for-the-forge";
    private static final Pattern PATH =
            Pattern.compile("/api/(?:v3/repos/team/shop|v4/projects/team%2Fshop)(/pulls|/merge_requests)?(?:/(\\d+))?");

    private final Scratch user;
    private final HttpsServer server;
    private final List<ObjectNode> requests = new ArrayList<>();

    /** Makes it the user's remote {@code origin}, and logs the user in. */
    ForgeStandIn(Scratch user) throws IOException, GeneralSecurityException {
        this.user = user;
        user.sh("""
            cd; openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=forge -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem 2>&1
            openssl pkcs12 -export -inkey key.pem -in cert.pem -passout pass:secret -out forge.p12""");
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(
                KeyStore.getInstance(user.home().resolve("forge.p12").toFile(), "secret".toCharArray()),
                "secret".toCharArray());
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), null, null);
        server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        server.createContext("/", this::serve);
        server.start();
        String url = site() + "/team/shop.git";
        user.sh("git init -q --bare ../remote; git remote add origin " + url
                + "; git config url.\"$PWD/../remote\".pushInsteadOf " + url + "; git push -q origin main");
        user.environment()
                .putAll(Map.of(
                        "SSL_CERT_FILE",
                        user.home().resolve("cert.pem").toString(),
                        "GH_ENTERPRISE_TOKEN",
                        TOKEN,
                        "GITLAB_TOKEN",
                        TOKEN,
                        "GH_NO_UPDATE_NOTIFIER",
                        "1",
                        "GH_TELEMETRY",
                        "false",
                        "GLAB_CHECK_UPDATE",
                        "false",
                        "GLAB_SEND_TELEMETRY",
                        "false"));
        user.environment().merge("PATH", Lab.require("OUTPOST_TEST_FORGES"), (path, first) -> first + ":" + path);
    }

    String site() {
        return "https://127.0.0.1:" + server.getAddress().getPort();
    }

    /** Each in GitHub's words, oldest first. A test may change them. */
    synchronized List<ObjectNode> requests() {
        return List.copyOf(requests);
    }

    private synchronized void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Matcher path = PATH.matcher(exchange.getRequestURI().getRawPath());
            boolean known = Stream.of("Authorization", "Private-Token")
                    .map(exchange.getRequestHeaders()::getFirst)
                    .anyMatch(value -> value != null && value.endsWith(TOKEN));
            if (!known || !path.matches()) {
                send(
                        exchange,
                        known ? 404 : 401,
                        Json.object().put("message", known ? "Not Found" : "Bad credentials"));
            } else if (path.group(1) == null) {
                send(exchange, 200, Json.object().put("default_branch", "main"));
            } else {
                serve(exchange, path.group(1).equals("/pulls"), path.group(2));
            }
        }
    }

    private void serve(HttpExchange exchange, boolean github, @Nullable String number) throws IOException {
        JsonNode sent = Json.MAPPER.readTree(exchange.getRequestBody().readAllBytes());
        String text = github ? "body" : "description";
        String method = exchange.getRequestMethod();
        if (!method.equals("GET")
                && !String.valueOf(exchange.getRequestHeaders().getFirst("Content-Type"))
                        .startsWith("application/json")) {
            send(exchange, 415, Json.object());
        } else if (method.equals("GET")) {
            List<String> query = List.of(exchange.getRequestURI().getQuery().split("&"));
            ArrayNode found = Json.MAPPER.createArrayNode();
            open().filter(request -> query.contains((github ? "head=team:" : "source_branch=")
                                    + request.at("/head/ref").asString())
                            && !query.contains("page=2"))
                    .forEach(request -> found.add(shown(request, github)));
            send(exchange, 200, found);
        } else if (number != null && method.equals(github ? "PATCH" : "PUT")) {
            send(
                    exchange,
                    200,
                    shown(
                            requests.get(Integer.parseInt(number) - 1)
                                    .put("body", sent.path(text).asString()),
                            github));
        } else {
            String head = sent.path(github ? "head" : "source_branch").asString();
            String base = sent.path(github ? "base" : "target_branch").asString();
            List<String> branches = user.sh("git -C ../remote branch --format='%(refname:short)'")
                    .lines()
                    .toList();
            if (!branches.containsAll(List.of(head, base))
                    || open().anyMatch(request ->
                            request.at("/head/ref").asString().equals(head))) {
                send(exchange, 422, Json.object().put("message", "Validation Failed"));
                return;
            }
            ObjectNode request = Json.object()
                    .put("number", requests.size() + 1)
                    .put("state", "open")
                    .put("title", sent.path("title").asString())
                    .put("body", sent.path(text).asString())
                    .put("html_url", site() + "/team/shop/pull/" + (requests.size() + 1));
            request.putObject("head").put("ref", head).putObject("repo").put("id", 1);
            request.putObject("base").put("ref", base).putObject("repo").put("id", 1);
            requests.add(request);
            send(exchange, 201, shown(request, github));
        }
    }

    private Stream<ObjectNode> open() {
        return requests.stream()
                .filter(request -> request.path("state").asString().equals("open"));
    }

    private static JsonNode shown(ObjectNode request, boolean github) {
        return github
                ? request
                : Json.object()
                        .put("source_project_id", 1)
                        .put("target_project_id", 1)
                        .set("iid", request.path("number"))
                        .set("web_url", request.path("html_url"))
                        .set("description", request.path("body"));
    }

    private static void send(HttpExchange exchange, int status, JsonNode body) throws IOException {
        byte[] bytes = Json.MAPPER.writeValueAsBytes(body);
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        exchange.sendResponseHeaders(status, bytes.length);
        exchange.getResponseBody().write(bytes);
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
