package dev.outpost.tests.network;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.agent.Agent;
import dev.outpost.agent.claude.ClaudeCode;
import dev.outpost.agent.codex.Codex;
import dev.outpost.event.Event;
import dev.outpost.job.Egress;
import dev.outpost.job.Job;
import dev.outpost.result.Result;
import dev.outpost.support.Cli;
import dev.outpost.support.Lab;
import dev.outpost.testkit.model.ScriptedModel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What holds on every engine and placement. */
@Execution(ExecutionMode.CONCURRENT)
abstract class EgressContract extends NetworkScenario {
    @Test
    void anAllowedServerIsReachedAndAnUnlistedOneSeesNoConnection() throws IOException {
        try (ServerSocketChannel unlisted =
                ServerSocketChannel.open().bind(new InetSocketAddress(Lab.hostAddress(), 0))) {
            unlisted.configureBlocking(false);
            String other = Lab.hostAddress() + ":" + unlisted.socket().getLocalPort();

            Result result = run(job("""
                            curl -s $ALLOWED/hello; echo
                            curl -s --proxytunnel $ALLOWED/hello; echo
                            curl -s -o /dev/null -w '%{http_code}\\n' $OTHER
                            curl -s --proxytunnel -w '%{http_connect}\\n' $OTHER
                            for url in $OTHER $ALLOWED; do curl -s -m 2 --noproxy '*' $url || echo blocked; done
                            sed -n 's/^ *\\(.*\\):.*/\\1/p' /proc/net/dev | sort | xargs
                            """)
                    .env("ALLOWED", server.url())
                    .env("OTHER", "http://" + other)
                    .setup("curl -fs $ALLOWED/hello"));

            assertThat(result.text().lines())
                    .containsExactly("hello", "hello", "403", "403", "blocked", "blocked", interfaces());
            assertThat(unlisted.accept()).isNull();
            assertThat(server.requests).hasSize(3);
            assertThat(result.notes()).singleElement().asString().endsWith("--allow " + other);
            assertThat(events)
                    .filteredOn(Event.EgressRefused.class::isInstance)
                    .extracting(event -> ((Event.EgressRefused) event).destination())
                    .containsExactly(other);
        }
    }

    @Test
    void claudeCodeCommitsUnderModelOnlyWithoutItsKey() {
        try (ScriptedModel model = searchingModel()) {
            commitsWithoutTheKey(ClaudeCode.create().withBaseUrl(model.anthropicUrl()), "ANTHROPIC_API_KEY", model);
        }
    }

    @Tag("full")
    @Test
    void codexCommitsUnderModelOnlyWithoutItsKey() {
        try (ScriptedModel model = searchingModel()) {
            commitsWithoutTheKey(Codex.create().withBaseUrl(model.openAiUrl()), "OPENAI_API_KEY", model);
        }
    }

    /** The key is among the job's variables, so that the setup step would get it too. */
    private void commitsWithoutTheKey(Agent agent, String variable, ScriptedModel model) {
        Job.Builder job = withCli(job("true"), agent.name())
                .agent(agent)
                .egress(Egress.modelOnly())
                .env(variable, KEY)
                .setup("env > ~/seen");

        assertThat(search(job, model)).matches(ONLY_A_PLACEHOLDER);
        assertThat(notices()).anyMatch(notice -> notice.endsWith("The credential stays outside the sandbox."));
    }

    @Tag("full")
    @Test
    void aDownloadOf200MegabytesArrivesWholeWithinASmallHeap() {
        String sum = user.sh("head -c 200000000 /dev/urandom | tee ../served/big | cksum");
        String download =
                "curl -fsS -w '%{stderr}%{speed_download} bytes a second\\n' " + server.url() + "/big | cksum";

        Cli.Outcome outcome = new Cli(user)
                .jvm("-Xmx128m")
                .run(Stream.concat(
                                Stream.of("run", "--json", "--allow", server.authority(), "--command", download),
                                flags().stream())
                        .toArray(String[]::new))
                .expect(0);

        assertThat(outcome.json().path("text").asString()).isEqualTo(sum);
        outcome.err()
                .lines()
                .filter(line -> line.endsWith("a second"))
                .forEach(line -> System.out.println(flags() + line));
    }

    Job.Builder withCli(Job.Builder job, String name) {
        return job;
    }

    String interfaces() {
        return "lo";
    }

    /** The command line's way to choose {@link #provider}. */
    abstract List<String> flags();
}
