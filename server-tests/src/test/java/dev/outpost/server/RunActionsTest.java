package dev.outpost.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.javalin.Javalin;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunActionsTest {
    /** The server may stop as soon as the handler has returned, so here nothing happens after that. */
    @ParameterizedTest
    @CsvSource({"land, 200, landed", "refuse, 400, It is refused."})
    void anActionIsAnsweredBeforeTheServerMayStop(String path, int status, String text)
            throws IOException, InterruptedException {
        RunActions actions = new RunActions(null);
        CountDownLatch answered = new CountDownLatch(1);
        Javalin http = Javalin.create(config -> {
                    config.routes.get(
                            "/land", actions.of(request -> Replies.object().put("it", "landed")));
                    config.routes.get("/refuse", actions.of(request -> {
                        throw Replies.invalid("It is refused.", "Ask for less.");
                    }));
                    config.routes.after(request -> answered.await());
                })
                .start("127.0.0.1", 0);
        try {
            HttpResponse<String> answer = HttpClient.newHttpClient()
                    .send(
                            HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + http.port() + "/" + path))
                                    .timeout(Duration.ofSeconds(20))
                                    .build(),
                            HttpResponse.BodyHandlers.ofString());
            assertThat(answer.statusCode()).isEqualTo(status);
            assertThat(answer.headers().firstValue("Content-Type")).contains("application/json");
            assertThat(answer.body()).contains(text);
        } finally {
            answered.countDown();
            http.stop();
        }
    }
}
