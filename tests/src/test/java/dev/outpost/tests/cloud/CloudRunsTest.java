package dev.outpost.tests.cloud;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outpost.agent.claude.ClaudeCode;
import dev.outpost.job.Brief;
import dev.outpost.job.Egress;
import dev.outpost.job.Job;
import dev.outpost.job.Task;
import dev.outpost.provider.Host;
import dev.outpost.provider.Lease;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.result.Commit;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Result;
import dev.outpost.run.Delivery;
import dev.outpost.run.Sandbox;
import dev.outpost.support.Cli;
import dev.outpost.support.Lab;
import dev.outpost.support.cloud.CloudStandIn;
import dev.outpost.testkit.model.Gate;
import dev.outpost.testkit.model.ScriptedModel;
import dev.outpost.testkit.model.Step;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CloudRunsTest extends CloudFixture {
    @ParameterizedTest
    @EnumSource(Cloud.class)
    void theRealClaudeCodeIsSteeredAndCommitsUnderModelOnlyWithoutItsKey(Cloud chosen) throws InterruptedException {
        use(chosen);
        user.environment().put("ANTHROPIC_API_KEY", "fake-key-1234");
        Gate gate = Gate.closed();
        try (ScriptedModel model = ScriptedModel.start(
                        Lab.hostAddress(),
                        Step.run(
                                        COMMIT
                                                + "; grep -las 'fake-[k]ey' /proc/[0-9]*/environ | wc -l > holders; git add holders; git commit -qm Look")
                                .heldBy(gate),
                        Step.say("Done."));
                Cli.Started owner = new Cli(user)
                        .start(
                                "run",
                                "Work.",
                                "--sandbox",
                                cloud.word(),
                                "--image",
                                Lab.agentImage(),
                                "--egress",
                                "model-only",
                                "--base-url",
                                model.anthropicUrl().toString(),
                                "--json")) {
            gate.awaitRequest(Duration.ofMinutes(2));
            String id = user.outpost().runs().list().get(0).id();
            assertThat(user.outpost().runs().steer(id, "Mind the gap.")).isEqualTo(Delivery.LIVE);
            gate.open();

            assertThat(owner.await().expect(0).json().path("text").asString()).isEqualTo("Done.");
            assertThat(model.requests().get(1).body()).contains("Mind the gap.");
            assertThat(user.sh("cat new.txt")).isEqualTo("new");
            assertThat(requests(cloud.create).get(0).body())
                    .containsAnyOf("\"mode\":\"deny-all\"", "\"networkBlockAll\":true")
                    .contains("\"outpost-run\":\"" + id);
            assertThat(user.sh("cat holders")).isEqualTo("0");
            assertThat(model.requests().get(0).key()).contains("fake-key-1234");
        }
    }

    @ParameterizedTest
    @EnumSource(Cloud.class)
    void aRunWhoseOwnerWasKilledIsRecovered(Cloud chosen) {
        use(chosen);
        try (Cli.Started owner = new Cli(user)
                .start("run", "--sandbox", cloud.word(), "--command", COMMIT + "; echo ready$((1+1)); sleep 600")) {
            owner.awaitErr("ready2");
            owner.signal("KILL");
            owner.await();
        }

        Result run = user.outpost()
                .runs()
                .recover(user.outpost().runs().list().get(0).id());

        assertThat(run.commits()).extracting(Commit::subject).containsExactly("Add new");
    }

    @ParameterizedTest
    @EnumSource(Cloud.class)
    void rulesBecomeTheVendorsPolicy(Cloud chosen) {
        use(chosen);

        assertThat(run(job("ls /sys/class/net").egress(Egress.denyAll())).text())
                .doesNotContain("eth0");
        Job listed = job("true", trustingNames())
                .egress(Egress.allow("example.com", "*.example.org"))
                .build();
        user.environment().put("ANTHROPIC_API_KEY", "fake-key-1234");
        try (Sandbox sandbox = user.outpost()
                .open(listed.options().toBuilder()
                        .bootstrap(false)
                        .brokerKey(false)
                        .build())) {
            // The image has no such agent, but its model is let through first.
            assertThatThrownBy(() -> sandbox.dispatch(Task.of(
                            ClaudeCode.create().withBaseUrl(URI.create("https://model.example")), Brief.text("Work."))))
                    .hasMessageContaining("no claude command");
        }

        assertThat(requests(cloud.create))
                .map(CloudStandIn.Request::body)
                .satisfiesExactly(
                        body -> assertThat(body).containsAnyOf("\"mode\":\"deny-all\"", "\"networkBlockAll\":true"),
                        body -> assertThat(body)
                                .containsAnyOf("[\"example.com\",\"*.example.org\"]", "\"example.com,*.example.org\""));
        assertThat(requests("POST .*/network-(policy|settings)").get(0).body())
                .contains("model.example", "*.example.org");
    }

    @ParameterizedTest
    @EnumSource(Cloud.class)
    void aRuleThatCannotBeEnforcedFailsTheRunBeforeAnyCommand(Cloud chosen) {
        use(chosen);
        assertThat(failure(ErrorCode.UNSUPPORTED, job(COMMIT).egress(Egress.allow("example.com:8443")))
                        .message())
                .contains("one port");
        assertThat(requests(cloud.create)).isEmpty();

        standIn.ignoreNetworkPolicies();
        assertThat(failure(ErrorCode.UNSUPPORTED, job(COMMIT).egress(Egress.denyAll()))
                        .message())
                .contains("did not apply");

        standIn.refuseNetworkPolicies();
        assertThat(failure(ErrorCode.UNSUPPORTED, job(COMMIT, trustingNames()).egress(Egress.allow("example.com")))
                        .message())
                .contains("HTTP 400");
        assertThat(requests(cloud.create)).hasSize(2);
        assertThat(requests(cloud.start)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(Cloud.class)
    void doctorChecksTheCredentialAndListsEveryPageOfSandboxes(Cloud chosen) {
        use(chosen);
        SandboxProvider provider = cloud.provider(standIn, Map.of());
        Host host = user.outpost().host();
        List<Lease> leases = Stream.of("outpost-a", "outpost-b", "outpost-c")
                .map(name -> provider.acquire(
                        host,
                        SandboxSpec.builder(provider.locate(host, name), Duration.ofMinutes(5))
                                .build()))
                .toList();
        assertThat(provider.diagnose(host).get(1).message()).contains("outpost-a", "outpost-b", "outpost-c");
        leases.forEach(Lease::close);

        String variable = cloud == Cloud.VERCEL ? "VERCEL_TOKEN" : "DAYTONA_API_KEY";
        user.environment().put(variable, "fake-wrong-token");
        assertThat(provider.diagnose(user.outpost().host()).get(0).remedy())
                .get()
                .asString()
                .contains("Check " + variable);
        failure(ErrorCode.AUTHENTICATION_FAILED, job(COMMIT));
        user.environment().remove(variable);
        assertThat(failure(ErrorCode.CREDENTIAL_MISSING, job(COMMIT)).message()).contains(variable);
    }

    @Test
    void theArtifactsLoadOnlyWhenUsedAndAMissingOneIsNamed() {
        String loaded = new Cli(user)
                .jvm("-verbose:class")
                .run("run", "--sandbox=local", "--command=true")
                .expect(0)
                .out();
        assertThat(loaded.lines().filter(line -> line.matches(".* dev\\.outpost\\.(vercel|daytona|hosted)\\..*")))
                .allMatch(line -> line.contains("ProviderFactory "));

        Cli.Outcome without = new Cli(user).without("vercel").run("run", "--sandbox=vercel", "--command=true");
        assertThat(without.expect(3).err()).contains("dev.outpost:outpost-vercel");
    }

    @Test
    void aSelfHostedDaytonaGetsNoRuleOfNamesWhichItWouldNotEnforce() {
        use(Cloud.DAYTONA);

        assertThat(failure(ErrorCode.UNSUPPORTED, job(COMMIT).egress(Egress.allow("example.com")))
                        .message())
                .contains("self-hosted", "leaves the network open");
        assertThat(requests(cloud.create)).isEmpty();
    }

    @Test
    void daytonasSmallDefaultIsNamedWithTheWayToALargerOne() {
        use(Cloud.DAYTONA);

        assertThat(new Cli(user)
                        .run("doctor", "--sandbox=daytona", "--command=true")
                        .expect(0)
                        .out())
                .contains("1 GiB of memory", "tiers 1 and 2")
                .doesNotContain("Ready to run");
        assertThat(failure(ErrorCode.UNSUPPORTED, job(COMMIT, Map.of("memory", "4g")))
                        .remedy())
                .contains("daytona-medium");
    }

    private Map<String, ?> trustingNames() {
        return cloud == Cloud.DAYTONA ? Map.of("enforces-names", true) : Map.of();
    }
}
