package dev.outpost.tests.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Threads;
import dev.outpost.support.Cli;
import dev.outpost.support.Scratch;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CloudProxyTest {
    @ParameterizedTest
    @EnumSource(Cloud.class)
    void requestsGoThroughTheHostsProxyWithItsLogin(Cloud cloud, @TempDir Path directory) throws IOException {
        Scratch user = new Scratch(directory);
        FileTrees.write(
                user.home().resolve(".config/outpost/config.toml"),
                "[" + cloud.word() + "]\napi-url = 'https://cloud.invalid'");
        Stream.of("VERCEL_TOKEN", "VERCEL_TEAM_ID", "VERCEL_PROJECT_ID", "DAYTONA_API_KEY")
                .forEach(name -> user.environment().put(name, "fake-cloud-token"));
        try (ServerSocket proxy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            user.environment().put("HTTPS_PROXY", "http://me:hunter2@127.0.0.1:" + proxy.getLocalPort());
            CompletableFuture<List<String>> head = Threads.call("proxy", () -> {
                try (Socket client = proxy.accept()) {
                    List<String> lines = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8))
                            .lines()
                            .takeWhile(line -> !line.isEmpty())
                            .toList();
                    client.getOutputStream()
                            .write("HTTP/1.1 407 No\r\nProxy-Authenticate: Basic\r\nContent-Length: 0\r\n\r\n"
                                    .getBytes(UTF_8));
                    return lines;
                }
            });

            String out = new Cli(user)
                    .inChild()
                    .run("doctor", "--sandbox", cloud.word(), "--command=true")
                    .expect(3)
                    .out();

            assertThat(out).contains("HTTP 407", "HTTPS_PROXY").doesNotContain("hunter2");
            assertThat(head.join())
                    .contains("CONNECT cloud.invalid:443 HTTP/1.1", "Proxy-Authorization: Basic bWU6aHVudGVyMg==")
                    .noneMatch(line -> line.contains("fake-cloud-token"));
        }
    }
}
