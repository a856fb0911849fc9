package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.FileTrees;
import dev.outpost.support.Cli;
import dev.outpost.support.FileServer;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** What services do on every engine. */
abstract class ServicesContract extends ProjectScenario {
    /** Counts its requests, and answers /via/URL with what that answers it. It needs a second to start. */
    static final String SERVER = """
        let count = 0;
        setTimeout(() => require('http').createServer(async (request, response) => {
          const other = request.url.split('/via/')[1];
          response.end(other ? await fetch(other, {signal: AbortSignal.timeout(2000)}).then(r => r.text(), () => 'no way')
            : request.url === '/count' ? `${++count}` : `${process.env.SAYS}`);
        }).listen(8000), 1000);
        """;

    void twoServices() {
        write("services/server.js", SERVER);
        write("compose.yaml", """
            x-server: &server
              image: NODE_IMAGE
              command: [node, /app/server.js]
              volumes: ["./services:/app", "data:/data"]
              restart: always
            services:
              web:
                <<: *server
                container_name: shop-web
                environment: {SAYS: "web costs $$5"}
                ports: ["8080:8000"]
                depends_on: {api: {condition: service_healthy}, once: {condition: service_completed_successfully}}
              api:
                <<: *server
                environment: [SAYS=api]
                healthcheck: {test: [CMD, node, -e, "fetch('http://127.0.0.1:8000')"]}
              once: {image: NODE_IMAGE, command: "true"}
            volumes: {data: {name: shared-by-all}}
            """);
        commitAll();
    }

    @Test
    void underAnEgressRuleTheyReachEachOtherAndOnlyTheSandboxReachesTheGateway() throws IOException {
        twoServices();
        FileTrees.write(user.directory().resolve("served/hello"), "hello");
        try (FileServer allowed = new FileServer(user.directory().resolve("served"));
                FileServer other = new FileServer(user.directory().resolve("served"))) {
            Cli.Outcome outcome = inSandbox(
                    """
                get http://localhost:8080; get http://shop-web:8000; get http://web:8000/via/http://api:8000
                get %1$s/hello; get http://web:8000/via/%1$s/hello
                unset http_proxy HTTP_PROXY; get %2$s/hello
                node -e 'require("dns").lookup("example.com", failure => console.log(failure ? "no name" : "found"))'
                """.formatted(allowed.url(), other.url()),
                    "--services=compose.yaml",
                    "--allow",
                    allowed.authority());

            assertThat(lines(outcome))
                    .containsExactly("web costs $5", "web costs $5", "api", "hello", "no way", "no answer", "no name");
            assertThat(other.requests).isEmpty();
        }
    }

    @Test
    void afterSigkillAndRecoverNothingOfTheRunIsLeft() {
        twoServices();
        String run;
        try (Cli.Started started =
                new Cli(user).start(arguments("get http://localhost:8080; sleep 600", "--services=compose.yaml"))) {
            started.awaitErr("web costs $5");
            run = runs().list().get(0).id();
            assertThat(user.sh(engine + " ps --filter label=dev.outpost.companion=outpost-" + run
                            + " --format '{{.Ports}}'"))
                    .doesNotContain("->");
            started.killWithChildren();
        }
        String volumes = user.sh(engine + " volume ls -q");
        assertThat(companions())
                .contains("outpost-" + run, "outpost-" + run + "_data")
                .hasSize(7);

        cli("recover", run).expect(0);

        assertThat(companions()).isEmpty();
        assertThat(volumes).doesNotContain("shared-by-all");
    }
}
