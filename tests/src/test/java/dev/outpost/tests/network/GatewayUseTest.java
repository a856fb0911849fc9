package dev.outpost.tests.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.outpost.agent.acp.AcpAgent;
import dev.outpost.agent.claude.ClaudeCode;
import dev.outpost.agent.shell.ShellCommand;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Threads;
import dev.outpost.job.Brief;
import dev.outpost.job.Egress;
import dev.outpost.job.Job;
import dev.outpost.job.Task;
import dev.outpost.provider.RepositoryMode;
import dev.outpost.provider.docker.DockerSandboxProvider;
import dev.outpost.provider.local.LocalSandboxProvider;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.Run;
import dev.outpost.run.Sandbox;
import dev.outpost.support.Await;
import dev.outpost.support.Cli;
import dev.outpost.support.FileServer;
import dev.outpost.support.Lab;
import dev.outpost.support.NpmRegistry;
import dev.outpost.testkit.model.ScriptedModel;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What does not depend on the engine, on Docker. */
@Execution(ExecutionMode.CONCURRENT)
class GatewayUseTest extends NetworkScenario {
    private void refused(Job.Builder job, ErrorCode code, String words) {
        OutpostException failure = catchThrowableOfType(OutpostException.class, () -> run(job));
        assertThat(failure).hasMessageContaining(words);
        assertThat(failure.code()).isEqualTo(code);
    }

    @Test
    void gitNpmMavenAndTheJvmNeedNoSetUpAndKeepTheUsersOwn() {
        String coordinates = "<groupId>t</groupId><artifactId>base</artifactId><version>1</version>";
        String project = "<project><modelVersion>4.0.0</modelVersion>%s<packaging>pom</packaging></project>";
        FileTrees.write(served.resolve("t/base/1/base-1.pom"), project.formatted(coordinates));
        FileTrees.write(served.resolve("tiny"), """
                {"name": "tiny", "dist-tags": {"latest": "1.2.3"}, "versions": {"1.2.3": {"name": "tiny", "version": "1.2.3"}}}""");
        FileTrees.write(
                user.repository().resolve("pom.xml"),
                project.formatted("<parent>" + coordinates + "</parent><artifactId>app</artifactId>"));
        FileTrees.write(user.repository().resolve("Fetch.java"), """
                class Fetch {
                    public static void main(String[] words) throws Exception {
                        System.out.print(System.getProperty("own") + " ");
                        java.net.URI.create(words[0]).toURL().openStream().transferTo(System.out);
                    }
                }""");
        Path settings = user.directory().resolve("settings.xml");
        FileTrees.write(
                settings,
                "<settings><mirrors><mirror><id>own</id><mirrorOf>central</mirrorOf><url>" + server.url()
                        + "</url></mirror></mirrors></settings>");
        user.sh("git clone -q --bare . ../served/repo.git; git -C ../served/repo.git update-server-info");

        Result result = run(job("""
                        set -e
                        git clone -q $SERVER/repo.git ~/clone; head -n 1 ~/clone/README.md
                        npm view tiny version --registry $SERVER --no-update-notifier
                        mvn -B -q validate >&2; ls ~/.m2/repository/t/base/1 | grep 'pom$'
                        java Fetch.java $SERVER/hello
                        """)
                .env("SERVER", server.url())
                .env("JAVA_TOOL_OPTIONS", "-Down=kept -XX:TieredStopAtLevel=1")
                .file(settings, "~/.m2/settings.xml"));

        assertThat(result.text().lines()).containsExactly("one", "1.2.3", "base-1.pom", "kept hello");
    }

    @Tag("full")
    @Test
    void bootstrapGoesThroughTheGateway() {
        try (NpmRegistry registry = NpmRegistry.start();
                ScriptedModel model = searchingModel()) {
            user.environment().put("ANTHROPIC_AUTH_TOKEN", KEY);
            Job.Builder job = super.job("true")
                    .agent(ClaudeCode.create().withBaseUrl(model.anthropicUrl()))
                    .sandboxProvider(DockerSandboxProvider.builder()
                            .image(Lab.nodeImage())
                            .repositoryMode(RepositoryMode.ISOLATED)
                            .build())
                    .egress(Egress.allow(URI.create(registry.url()).getAuthority()))
                    .env("npm_config_registry", registry.url());

            assertThat(search(job, model)).matches(ONLY_A_PLACEHOLDER);
        }
    }

    @Test
    void manyConnectionsAndAnUploadPassOneThatIsNotRead() {
        user.sh("head -c 50000000 /dev/zero > ../served/big");

        Result result = run(job("""
                        curl -s $SERVER/big | { head -c 1 > ~/begun; sleep 600; } &
                        until [ -s ~/begun ]; do sleep 0.05; done
                        curl -s --no-progress-meter -Z --parallel-immediate --parallel-max 300 "$SERVER/hello?[1-300]" | wc -c
                        head -c 5000000 /dev/urandom > ~/up
                        curl -s -T ~/up $SERVER/ | cmp - ~/up && curl -s --proxytunnel -T - $SERVER/ < ~/up | cmp - ~/up && echo same
                        """).env("SERVER", server.url()));

        assertThat(result.text().lines()).containsExactly("1500", "same");
    }

    @Test
    void clientsThatGaveUpLoseTheirPlacesAndOnesThatOnlyFinishedSendingKeepTheirs() throws Exception {
        try (SilentServer silent = new SilentServer();
                SilentServer slow = new SilentServer();
                Sandbox sandbox = user.outpost()
                        .open(job("true")
                                .egress(Egress.allow(server.authority(), silent.authority(), slow.authority()))
                                .env("SLOW", slow.authority())
                                .env("SILENT", silent.authority())
                                .build()
                                .options())) {
            CompletableFuture<String> halfClosed =
                    Threads.call("client", () -> sandbox.exec("""
                            node -e '
                              const slow = process.env.SLOW;
                              for (const first of [`CONNECT ${slow}`, `GET http://${slow}/`]) {
                                const socket = net.connect(new URL(process.env.http_proxy).port, "127.0.0.1");
                                socket.end(`${first} HTTP/1.1\\r\\n\\r\\n`).on("data", (bytes) => process.stdout.write(bytes));
                              }'
                            """).stdout());
            Await.until("both clients wait for their answer", () -> slow.connections() == 2);

            String afterwards = sandbox.exec("""
                            giveUp() { curl -s -m 2 -Z --parallel-immediate --parallel-max 300 "$@" "http://$SILENT/[1-256]"; }
                            giveUp --proxytunnel; giveUp
                            curl -s -m 60 %s/hello
                            """.formatted(server.url())).stdout();
            slow.answer("HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nlate");

            assertThat(afterwards).isEqualTo("hello");
            assertThat(silent.connections()).isGreaterThan(254);
            assertThat(Threads.join(halfClosed).split("late", -1)).hasSize(3);
        }
    }

    @Test
    void theRelayOutlivesACancelledTurnAndWithoutItTheSandboxIsCutOffUntilTheNext() {
        String fetch = "curl -s " + server.url() + "/hello";
        try (Sandbox sandbox = user.outpost().open(job("true").build().options())) {
            Run turn = sandbox.start(Task.of(ShellCommand.of(fetch + "; sleep 600"), Brief.none()));
            Await.until("the turn has begun", () -> !server.requests.isEmpty());
            turn.cancel();
            assertThatThrownBy(turn::await).isInstanceOf(OutpostException.class);
            assertThat(sandbox.exec("pkill node; " + fetch).stdout()).isEqualTo("hello");

            sandbox.exec("pkill outpost-relay");
            Await.until("the loss is told", () -> notices().toString().contains("cut off"));
            assertThat(sandbox.exec(fetch).status()).isEqualTo(7);

            assertThat(sandbox.dispatch(Task.of(ShellCommand.of(fetch), Brief.none()))
                            .text())
                    .isEqualTo("hello");
        }
    }

    @Test
    void refusalsAreShownLoggedAndBounded() throws IOException {
        List<FileServer> unlisted = new ArrayList<>();
        try {
            while (unlisted.size() < 23) {
                unlisted.add(new FileServer(served));
            }
            String fetch =
                    unlisted.stream().map(FileServer::url).collect(Collectors.joining(" ", "curl -fs ", "; true"));
            Cli.Outcome outcome = new Cli(user)
                    .run("run", "--image", Lab.agentImage(), "--egress", "model-only", "--command", fetch)
                    .expect(0);
            String id = user.outpost().runs().list().get(0).id();
            String last = unlisted.get(19).authority();

            assertThat(List.of(outcome.err(), outcome.out()))
                    .allSatisfy(shown -> assertThat(shown)
                            .contains("--allow " + last, "more destinations")
                            .doesNotContain(unlisted.get(20).authority()));
            assertThat(new Cli(user).run("logs", id, "--json").expect(0).out())
                    .contains("egress_refused", '"' + last + '"');
        } finally {
            unlisted.forEach(FileServer::close);
        }
    }

    @Test
    void onlyARuleThatAllowsSomethingNeedsTheRelayOrLoadsTheGateway() {
        Cli cli = new Cli(user).jvm("-verbose:class");

        assertThat(cli.run(
                                "run",
                                "--image",
                                Lab.image(),
                                "--egress",
                                "deny-all",
                                "--command",
                                "echo has $(ls /sys/class/net) only")
                        .expect(0)
                        .out())
                .contains("has lo only", "dev.outpost.resource.EgressPolicy")
                .doesNotContain("dev.outpost.gateway", "org.apache.hc");
        assertThat(cli.run("run", "--image", Lab.image(), "--egress", "model-only", "--command", "true")
                        .expect(3)
                        .err())
                .contains("neither perl nor node");
    }

    @Test
    void withoutBrokeringTheModelIsReachedAndTheSearchFindsTheKey() {
        user.environment().put("ANTHROPIC_API_KEY", KEY);
        try (ScriptedModel model = searchingModel()) {
            Job.Builder job = job("true")
                    .agent(ClaudeCode.create().withBaseUrl(model.anthropicUrl()))
                    .egress(Egress.modelOnly())
                    .brokerKey(false)
                    .setup("! curl -fs " + server.url() + "/hello");

            assertThat(search(job, model)).matches("key [1-9][0-9]* placeholder 0");
            assertThat(notices()).anyMatch(notice -> notice.endsWith("The credential is inside the sandbox."));
        }
    }

    @Test
    void whatCannotBeKeptIsRefused() {
        user.environment().put("COPILOT_GITHUB_TOKEN", KEY);

        refused(job("true").agent(AcpAgent.copilot()).brokerKey(true), ErrorCode.UNSUPPORTED, "cannot be kept out");
        refused(
                job("true")
                        .egress(Egress.open())
                        .sandboxProvider(LocalSandboxProvider.create())
                        .brokerKey(true),
                ErrorCode.UNSUPPORTED,
                "cannot keep a key out");
        refused(
                job("true")
                        .sandboxProvider(DockerSandboxProvider.builder()
                                .image(Lab.image())
                                .network("bridge")
                                .build()),
                ErrorCode.UNSUPPORTED,
                "networks setting");
    }
}
