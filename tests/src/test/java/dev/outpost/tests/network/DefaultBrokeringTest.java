package dev.outpost.tests.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outpost.agent.acp.AcpAgent;
import dev.outpost.agent.claude.ClaudeCode;
import dev.outpost.agent.codex.Codex;
import dev.outpost.agent.driver.AgentSettings;
import dev.outpost.agent.shell.ShellCommand;
import dev.outpost.job.BranchMode;
import dev.outpost.job.Brief;
import dev.outpost.job.Egress;
import dev.outpost.job.Job;
import dev.outpost.job.Task;
import dev.outpost.provider.docker.DockerSandboxProvider;
import dev.outpost.run.Sandbox;
import dev.outpost.support.Cli;
import dev.outpost.support.Lab;
import dev.outpost.testkit.model.ScriptedModel;
import dev.outpost.testkit.model.Step;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Key brokering with no option and no egress rule, with the real CLIs on Docker. */
@Execution(ExecutionMode.CONCURRENT)
class DefaultBrokeringTest extends NetworkScenario {
    private static final String RELAYS = "pgrep -c outpost-relay; true";

    private Job.Builder open(String script) {
        return job(script).egress(Egress.open());
    }

    private static ScriptedModel searchingModelOnTheLoopback() {
        return ScriptedModel.start(Step.run(SEARCH), Step.say("Done"));
    }

    @Test
    void claudesTokenStaysOutsideAndAModelOnTheHostsLoopbackIsReached() {
        user.environment().put("CLAUDE_CODE_OAUTH_TOKEN", KEY);
        try (ScriptedModel model = searchingModelOnTheLoopback()) {
            Job.Builder job = open("true")
                    .agent(ClaudeCode.create().withBaseUrl(model.anthropicUrl()))
                    .setup("curl -fs " + server.url() + "/hello");

            assertThat(search(job, model)).matches(ONLY_A_PLACEHOLDER);
            assertThat(model.requests().get(0).header("anthropic-beta").orElseThrow())
                    .contains("oauth");
        }
    }

    @Test
    void codexsKeyStaysOutsideAndDockersNameForTheHostMeansItsLoopback() {
        user.environment().put("OPENAI_API_KEY", KEY);
        try (ScriptedModel model = searchingModelOnTheLoopback()) {
            URI url = URI.create(model.openAiUrl().toString().replace("127.0.0.1", "host.docker.internal"));

            assertThat(search(open("true").agent(Codex.create().withBaseUrl(url)), model))
                    .matches(ONLY_A_PLACEHOLDER);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"claude", "codex"})
    void aModelBehindTheHostsProxyIsReached(String agent) throws Exception {
        user.sh(
                "'%s/bin/keytool' -genkeypair -keyalg EC -dname CN=model -ext san=ip:%s -storepass %s -keystore ../store"
                        .formatted(System.getProperty("java.home"), Lab.hostAddress(), TlsProxy.PASSWORD));
        Path store = user.directory().resolve("store");
        try (ScriptedModel model = ScriptedModel.start(Lab.hostAddress(), Step.say("Through the proxy"));
                TlsProxy proxy = new TlsProxy(store, model.anthropicUrl())) {
            user.environment().put(agent.equals("claude") ? "ANTHROPIC_API_KEY" : "OPENAI_API_KEY", KEY);
            user.environment().put("HTTPS_PROXY", "http://" + proxy.authority());
            String url = (agent.equals("claude") ? model.anthropicUrl() : model.openAiUrl())
                    .toString()
                    .replace("http:", "https:");
            Cli cli = new Cli(user)
                    .jvm(
                            "-Djavax.net.ssl.trustStore=" + store,
                            "-Djavax.net.ssl.trustStorePassword=" + TlsProxy.PASSWORD);

            assertThat(cli.run("run", "Hello", "--agent", agent, "--image", Lab.agentImage(), "--base-url", url)
                            .expect(0)
                            .out())
                    .contains("Through the proxy");
            assertThat(model.requests().get(0).key()).contains(KEY);
            assertThat(cli.run("doctor", "--agent", agent, "--image", Lab.agentImage(), "--base-url", url)
                            .expect(0)
                            .out())
                    .contains("stays outside the sandbox", "through the proxy " + proxy.authority());
        }
    }

    @Test
    void twoOpenSandboxesOnTheHostsNetworkEachGetARelayAtTheirFirstAgent() {
        Job.Builder job = open("true")
                .branchMode(BranchMode.integrate())
                .sandboxProvider(DockerSandboxProvider.builder()
                        .image(Lab.agentImage())
                        .network("host")
                        .build());
        user.environment().put("ANTHROPIC_API_KEY", KEY);
        user.environment().put("OPENAI_API_KEY", KEY);
        try (ScriptedModel claude = ScriptedModel.start(Step.say("First"));
                ScriptedModel codex = ScriptedModel.start(Step.say("Second"));
                Sandbox first = user.outpost().open(job.build().options());
                Sandbox second = user.outpost().open(job.build().options())) {
            assertThat(first.dispatch(Task.of(ShellCommand.of(RELAYS), Brief.none()))
                            .text())
                    .isEqualTo("0");

            assertThat(first.dispatch(Task.of(ClaudeCode.create().withBaseUrl(claude.anthropicUrl()), Brief.text("Hi")))
                            .text())
                    .isEqualTo("First");
            assertThat(second.dispatch(Task.of(Codex.create().withBaseUrl(codex.openAiUrl()), Brief.text("Hi")))
                            .text())
                    .isEqualTo("Second");

            assertThat(List.of(first, second))
                    .allSatisfy(
                            sandbox -> assertThat(sandbox.exec(RELAYS).stdout()).isEqualTo("1"));
            assertThat(notices())
                    .filteredOn(notice -> notice.endsWith("stays outside the sandbox."))
                    .hasSize(2);
        }
    }

    @Test
    void anAgentThatCannotBeBrokeredStillGetsAKeyThatWasBrokeredForAnEarlierOne() {
        user.environment().put("OPENAI_API_KEY", KEY);
        user.environment().put("COPILOT_GITHUB_TOKEN", KEY);
        try (ScriptedModel model = ScriptedModel.start(Lab.hostAddress(), Step.say("Done"));
                Sandbox sandbox = user.outpost()
                        .open(open("true")
                                .setup("mkdir ~/bin; ln -s /opt/node/bin/node /usr/local/bin/codex ~/bin")
                                .env("PATH", "/outpost/home/bin:/usr/bin:/bin")
                                .build()
                                .options())) {
            AgentSettings settings =
                    AgentSettings.defaults().withBaseUrl(model.openAiUrl()).withModel("scripted");
            Task codex = Task.of(Codex.create().withSettings(settings), Brief.text("Hi"));
            sandbox.dispatch(codex);
            // It is given its token before its CLI turns out to be missing.
            assertThatThrownBy(() -> sandbox.dispatch(Task.of(AcpAgent.copilot(), Brief.text("Hi"))))
                    .hasMessageContaining("no copilot command");
            sandbox.dispatch(codex);

            assertThat(model.requests())
                    .hasSize(2)
                    .allSatisfy(request -> assertThat(request.key()).contains(KEY));
            assertThat(notices()).anyMatch(notice -> notice.endsWith("an earlier agent in this sandbox was given it."));
        }
    }

    @Test
    void anImageWithoutPerlOrNodeIsRefusedWithTheFlagButServesAShellCommand() {
        user.environment().put("ANTHROPIC_API_KEY", KEY);
        Cli cli = new Cli(user);

        assertThat(cli.run("run", "Hello", "--image", Lab.image()).expect(3).err())
                .contains("neither perl nor node", "--no-broker-key");
        assertThat(cli.run("doctor", "--image", Lab.image()).expect(3).out())
                .contains("neither perl nor node", "--no-broker-key");
        assertThat(cli.run("doctor", "--image", Lab.image(), "--no-broker-key")
                        .expect(0)
                        .out())
                .contains("inside the sandbox");
        cli.run("run", "--image", Lab.image(), "--broker-key", "--command", "true")
                .expect(0);
    }
}
