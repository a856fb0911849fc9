package dev.outpost.served;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outpost.Outpost;
import dev.outpost.job.Job;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.server.Server;
import dev.outpost.support.Cli;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StrangersTest extends ServedScenario {
    /** The JDK's client will not send another Host. */
    private String raw(String request, String... headers) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port)) {
            socket.getOutputStream()
                    .write((request + " HTTP/1.1\r\nConnection: close\r\n" + String.join("\r\n", headers) + "\r\n\r\n")
                            .getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void everyOperationNeedsTheTokenTheServersOwnNameAndItsOwnPage() {
        String id = typed(commit("one"));
        Api api = serve();
        String own = "Host: 127.0.0.1:" + server.port;
        String token = "Authorization: Bearer " + server.token;
        List<String> requests = new ArrayList<>();
        api.description()
                .path("paths")
                .forEachEntry((path, methods) -> Stream.of("get", "post")
                        .filter(methods::has)
                        .forEach(method ->
                                requests.add(method.toUpperCase(Locale.ROOT) + " " + path.replace("{run}", id))));

        assertThat(requests).hasSize(18).allSatisfy(request -> {
            assertThat(raw(request, own)).startsWith("HTTP/1.1 401");
            assertThat(raw(request + "?token=" + server.token, own, token + "0", "Cookie: token=" + server.token))
                    .startsWith("HTTP/1.1 401");
            assertThat(raw(request, "Host: rebound.example:" + server.port, token))
                    .startsWith("HTTP/1.1 403");
            for (String origin : List.of("http://other.example", "http://127.0.0.1:1", "null")) {
                assertThat(raw(request, own, token, "Origin: " + origin))
                        .startsWith("HTTP/1.1 403")
                        .doesNotContainIgnoringCase("Access-Control-");
            }
        });
        for (String path : List.of(
                "//api/runs",
                "/api/runs/",
                "/API/runs",
                "/page/../api/runs",
                "/page/%2e%2e/api/runs",
                "/page/../Server.class",
                "/api/runs;x.js")) {
            assertThat(raw("GET " + path, own)).as(path).startsWith("HTTP/1.1 4");
        }
        assertThat(raw("GET /", "Host: rebound.example")).startsWith("HTTP/1.1 403");
        assertThat(raw("GET /", own))
                .startsWith("HTTP/1.1 200")
                .contains("frame-ancestors 'none'")
                .doesNotContain(server.token);
        assertThat(runs().list()).singleElement().extracting(Result::status).isEqualTo(Status.HELD);
        assertThatThrownBy(() -> new Socket("127.0.0.2", server.port).close()).isInstanceOf(IOException.class);
        assertThat(user.sh("stat -c %a ../state/server-token")).isEqualTo("600");

        String old = server.token;
        server.close();
        serve("--new-token");
        assertThat(raw("GET /api/runs", "Host: localhost", "Authorization: Bearer " + old))
                .startsWith("HTTP/1.1 401");
    }

    @Test
    void behindAProxyItAnswersUnderThatNameToo() {
        Outpost outpost = user.outpost();
        try (Server proxied = Server.builder(
                                outpost,
                                outpost.callerAccess(
                                        List.of(user.repository()),
                                        Job.builder().build()))
                        .publicUrl(URI.create("https://outpost.example/runs"))
                        .start();
                Socket socket = new Socket(InetAddress.getLoopbackAddress(), proxied.port())) {
            assertThat(proxied.link()).hasToString("https://outpost.example/runs/#token=" + proxied.token());
            socket.getOutputStream()
                    .write(
                            ("GET /api/runs HTTP/1.0\r\nHost: outpost.example\r\nOrigin: https://outpost.example\r\nAuthorization: Bearer "
                                            + proxied.token() + "\r\n\r\n")
                                    .getBytes(UTF_8));
            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .endsWith("{\"runs\":[]}");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void aRepositoryThatWasNotNamedIsOutOfReach() {
        user.sh("git clone -q . ../other");
        String other = user.directory().resolve("other").toString();
        String id = typed(commit("one"), "--repo=" + other, "--name=theirs");
        new Cli(user)
                .run(
                        "speculate",
                        "--repo=" + other,
                        "--name=race",
                        "--sandbox=stand-in-mounted",
                        "--verify=true",
                        "--command=" + commit("two"),
                        "Go.")
                .expect(0);
        Api api = serve();

        assertThat(api.get("runs").path("runs")).isEmpty();
        assertThat(api.get("usage").path("rows")).isEmpty();
        assertThat(api.get("groups").path("groups")).isEmpty();
        for (String path : List.of("runs/" + id, "runs/theirs/diff", "runs/last/events", "group?name=race")) {
            api.call(api.request(path)).expect(404);
        }
        api.post("runs/" + id + "/land", "").expect(404);
        assertThat(api.post("runs", Map.of("resume", id)).refusal(400)).contains("no run");
        assertThat(api.post("runs", Map.of("repo", other, "brief", "true")).refusal(400))
                .contains("has not named");

        server.close();
        Api both = serve("--repo=.", "--repo=../other");
        assertThat(both.get("groups").at("/groups/0/verdicts/0").asString()).isEqualTo("passed");
        assertThat(both.get("group?name=race&repo=other"))
                .isEqualTo(new Cli(user).run("show", "race", "--json").json());
        assertThat(both.post("runs", Map.of("brief", "true")).refusal(400)).contains("Several repositories");
    }
}
