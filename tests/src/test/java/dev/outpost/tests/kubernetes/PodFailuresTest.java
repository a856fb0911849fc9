package dev.outpost.tests.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.outpost.event.Event;
import dev.outpost.event.Phase;
import dev.outpost.io.FileTrees;
import dev.outpost.job.Egress;
import dev.outpost.job.Job;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.support.Await;
import dev.outpost.support.Cli;
import dev.outpost.support.Lab;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PodFailuresTest extends ClusterFixture {
    @Test
    void aPullOutlastsAnOutageOfTheRegistryAndFailsWhenThatLacksTheImage() throws IOException {
        HttpServer emptyRegistry = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        // The node's second try comes ten seconds after its first.
        CompletableFuture<Instant> firstRequest = new CompletableFuture<>();
        emptyRegistry.createContext("/", exchange -> {
            firstRequest.complete(Instant.now());
            exchange.sendResponseHeaders(
                    Instant.now().isBefore(firstRequest.join().plusSeconds(5)) ? 503 : 404, -1);
            exchange.close();
        });
        emptyRegistry.start();
        try {
            String image = "127.0.0.1:" + emptyRegistry.getAddress().getPort() + "/missing:1";
            assertThat(failure(ErrorCode.IMAGE_MISSING, job(stock().image(image), COMMIT))
                            .message())
                    .contains("ImagePull", image, "not found");
        } finally {
            emptyRegistry.stop(0);
        }
    }

    @Test
    void aPodThatIsNotAdmittedFailsWithTheClustersReason() {
        String full = Lab.require("OUTPOST_TEST_FULL_NAMESPACE");
        assertThat(failure(ErrorCode.PROVIDER_UNAVAILABLE, job(stock().namespace(full), COMMIT))
                        .message())
                .contains("exceeded quota");
        assertThat(failure(ErrorCode.INVALID_INPUT, job(stock().runtimeClass("gvisor"), COMMIT))
                        .message())
                .contains("RuntimeClass \"gvisor\" not found");
        assertThat(failure(ErrorCode.AUTHENTICATION_FAILED, job(stock().namespace("default"), COMMIT))
                        .message())
                .contains("cannot create resource \"pods\"");
    }

    @Test
    void aPodThatNoNodeTakesFailsWithTheSchedulersReason() {
        Job.Builder job = job(stock().nodeSelector("pool", "none").startTimeout(Duration.ofSeconds(4)), COMMIT);

        assertThat(failure(ErrorCode.PROVIDER_UNAVAILABLE, job).message()).contains("Unschedulable", "selector");
    }

    @Test
    void aPodThatIsKilledForMemorySaysSo() {
        // On cgroups v1 the kernel kills one process, not the container, so the first one is made its choice.
        Job.Builder job = job(stock().memory("64m"), "echo 0 > /proc/self/oom_score_adj; tail /dev/zero");

        assertThat(failure(ErrorCode.SANDBOX_LOST, job).message()).contains("OOMKilled");
    }

    @Test
    void anEvictedPodSaysWhy() {
        Job.Builder job = job(stock().disk("8m"), "head -c 20000000 /dev/zero > ~/large; sleep 600");

        assertThat(failure(ErrorCode.SANDBOX_LOST, job).message()).contains("Evicted", "ephemeral local storage");
    }

    @Test
    void aCutExecStreamFailsTheRunAndItsWorkIsKept() {
        Job.Builder job = job(stock(), COMMIT + "; echo ready; sleep 600").listener(event -> {
            if (event instanceof Event.Text) {
                String pod = pods().get(0);
                ProcessHandle.current()
                        .children()
                        .filter(client -> client.info().commandLine().orElse("").contains(" exec " + pod))
                        .forEach(ProcessHandle::destroy);
            }
        });

        OutpostException failure = failure(ErrorCode.SANDBOX_LOST, job);

        assertThat(failure.message()).contains("was cut");
        assertThat(user.sh("git show "
                        + failure.result().orElseThrow().recoveryRef().orElseThrow() + ":new.txt"))
                .isEqualTo("new");
        assertThat(user.repository().resolve("new.txt")).doesNotExist();
    }

    @Test
    void aClusterThatIgnoresPoliciesIsRefusedBeforeAnySetupStep() {
        String namespace = Lab.require("OUTPOST_TEST_LAX_NAMESPACE");
        List<Event> events = new CopyOnWriteArrayList<>();

        OutpostException failure = failure(
                ErrorCode.UNSUPPORTED,
                job(stock().namespace(namespace), COMMIT)
                        .egress(Egress.denyAll())
                        .setup("true")
                        .listener(events::add));

        assertThat(failure.message()).contains("does not enforce network policies", ":443");
        assertThat(events)
                .noneMatch(event -> event instanceof Event.PhaseStarted started && started.phase() == Phase.SETUP);
        Await.until(
                "the pod is gone",
                () -> user.sh("kubectl get pod --ignore-not-found -o name -n " + namespace + " " + pods().get(0))
                        .isEmpty());
    }

    @Test
    void anotherPolicyThatLetsThePodOutIsRefusedByItsName() {
        String name = "dns-" + UUID.randomUUID();
        FileTrees.write(
                user.home().resolve("pod.yaml"),
                "{apiVersion: v1, kind: Pod, metadata: {labels: {test: " + name + "}}}");
        user.sh(
                "echo '{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: %1$s}, spec: {podSelector: {matchExpressions: [{key: test, operator: In, values: [%1$s]}]}, egress: [{ports: [{port: 53}]}]}}' | kubectl create -f -"
                        .formatted(name));

        assertThat(failure(
                                ErrorCode.UNSUPPORTED,
                                job(stock().podTemplate(user.home().resolve("pod.yaml")), COMMIT)
                                        .egress(Egress.denyAll()))
                        .message())
                .contains(name);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "memory = '4'",
                "cpus = 0",
                "user = '0:0'",
                "node-selector = 'pool'",
                "namespace = '-n'",
                "pod-template = 'pod.yaml'"
            })
    void aBadSettingGetsOneClearError(String setting) {
        settings(setting);

        assertThat(new Cli(user)
                        .run("run", "--sandbox=kubernetes", "--command=true")
                        .expect(2)
                        .err())
                .contains("' is not a");
    }
}
