package dev.outpost.tests.provider;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Tail;
import dev.outpost.provider.Command;
import dev.outpost.provider.Diagnosis;
import dev.outpost.provider.Lease;
import dev.outpost.provider.Locator;
import dev.outpost.provider.SandboxProcess;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.docker.DockerSandboxProvider;
import dev.outpost.provider.podman.PodmanSandboxProvider;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.support.Await;
import dev.outpost.support.Lab;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ContainerTest {
    private Path home;
    private Sandboxes sandboxes;

    @BeforeEach
    void makeHost(@TempDir Path directory) {
        home = directory;
        sandboxes = new Sandboxes(home);
    }

    @Tag("engine")
    @ParameterizedTest
    @ValueSource(strings = "docker")
    void aContainerHasAnInitItsLimitsAndNoPrivileges(String engine) throws Exception {
        Map<String, ?> settings = Map.of("image", Lab.image(), "cpus", 0.5, "memory", "256m", "pids-limit", 99);
        try (Lease lease = sandboxes.acquire(LabContract.create(engine, settings))) {
            assertThat(Sandboxes.sh(lease, "cat /proc/self/status /proc/1/comm"))
                    .contains("CapBnd:\t0000000000000000", "NoNewPrivs:\t1")
                    .endsWith("init");
            String format = "{{.HostConfig.NanoCpus}} {{.HostConfig.Memory}} {{.HostConfig.PidsLimit}}";
            assertThat(sandboxes.run(engine, "inspect", "--format", format, sandboxes.name))
                    .isEqualTo("500000000 268435456 99");
        }
    }

    /** Rootless Podman can set limits only where systemd has delegated control groups to the user. */
    @Tag("engine")
    @Tag("root")
    @Test
    void aContainerOfPodmanHasThemToo() throws Exception {
        aContainerHasAnInitItsLimitsAndNoPrivileges("podman");
    }

    @Tag("engine")
    @ParameterizedTest
    @ValueSource(strings = {"docker", "podman"})
    void noProxyOfTheHostAndNoSecretReachesTheEngine(String engine) throws Exception {
        String proxy = "http://user:hunter2@proxy.invalid";
        FileTrees.write(
                home.resolve(".docker/config.json"), "{\"proxies\":{\"default\":{\"ftpProxy\":\"" + proxy + "\"}}}");
        sandboxes.environment.put("ftp_proxy", proxy);
        try (Lease lease = sandboxes.acquire(stock(engine))) {
            Tail output = new Tail();
            lease.start(Command.of("env").with(Map.of("KEY", "swordfish")), output, output)
                    .waitFor();
            assertThat(output.text()).contains("swordfish").doesNotContain("hunter2");
            assertThat(sandboxes.run(engine, "inspect", sandboxes.name)).doesNotContain("hunter2", "swordfish");
        }
    }

    @Tag("engine")
    @ParameterizedTest
    @ValueSource(strings = {"docker", "podman"})
    void aContainerThatIsKilledIsReportedAndFoundAgainWithItsHome(String engine) throws Exception {
        try (Lease lease = sandboxes.acquire(stock(engine))) {
            Tail output = new Tail();
            SandboxProcess process = lease.start(Command.shell("echo kept | tee file; sleep 600"), output, output);
            Await.until("it runs", () -> output.text().contains("kept"));
            sandboxes.run(engine, "kill", sandboxes.name);
            assertFails(process::waitFor, ErrorCode.SANDBOX_LOST, "stopped with status 137");
            Locator locator = stock(engine).locate(sandboxes.host(), sandboxes.name);
            Lease found = stock(engine).find(sandboxes.host(), locator).orElseThrow();
            assertThat(Sandboxes.sh(found, "cat file")).isEqualTo("kept");
            found.detach();
        }
    }

    @Tag("engine")
    @Test
    void aLocatorOutranksTheHostAndTheDefaults() throws Exception {
        Locator locator = DockerSandboxProvider.builder()
                .image(Lab.image())
                .user("1234:5678")
                .build()
                .locate(sandboxes.host(), sandboxes.name);
        sandboxes.environment.put("DOCKER_HOST", "unix://" + home.resolve("absent"));
        try (Lease lease = sandboxes.acquire(DockerSandboxProvider.create(), locator)) {
            assertThat(Sandboxes.sh(lease, "id")).startsWith("uid=1234(outpost) gid=5678(outpost)");
        }
    }

    @Test
    void aLocatorHoldsNoPassword() {
        sandboxes.environment.put("CONTAINER_HOST", "ssh://me:hunter2@engine.invalid/run/podman.sock");
        assertThat(PodmanSandboxProvider.create().locate(sandboxes.host(), "a").details())
                .containsEntry("CONTAINER_HOST", "ssh://me@engine.invalid/run/podman.sock");
    }

    @Tag("engine")
    @Test
    void aContainerJoinsSeveralNetworksAndIsRemovedIfOneIsMissing() throws Exception {
        DockerSandboxProvider.Builder builder = DockerSandboxProvider.builder()
                .image(Lab.image())
                .network("bridge")
                .network(sandboxes.name);
        assertFails(() -> sandboxes.acquire(builder.build()), ErrorCode.PROVIDER_UNAVAILABLE, "join the network");
        sandboxes.run("docker", "network", "create", "--internal", sandboxes.name);
        try (Lease lease = sandboxes.acquire(builder.build())) {
            assertThat(Sandboxes.sh(lease, "ls /sys/class/net")).contains("eth0", "eth1");
        } finally {
            sandboxes.run("docker", "network", "rm", sandboxes.name);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"docker", "podman"})
    void aMissingClientIsNamed(String engine) {
        sandboxes.environment.put("PATH", home.toString());
        assertRefused(LabContract.create(engine, Map.of()), ErrorCode.PROVIDER_UNAVAILABLE, "is not installed");
    }

    @Tag("engine")
    @ParameterizedTest
    @CsvSource({"docker,DOCKER_HOST", "podman,CONTAINER_HOST"})
    void aSilentEngineIsAFailureAndNotASandboxThatIsGone(String engine, String variable) {
        SandboxProvider provider = stock(engine);
        sandboxes.environment.put(variable, "unix://" + home.resolve("absent"));
        assertRefused(provider, ErrorCode.PROVIDER_UNAVAILABLE, "is not running");
        Locator locator = provider.locate(sandboxes.host(), sandboxes.name);
        assertFails(() -> provider.find(sandboxes.host(), locator), ErrorCode.PROVIDER_UNAVAILABLE, "is not running");
        assertFails(() -> provider.remove(sandboxes.host(), locator), ErrorCode.PROVIDER_UNAVAILABLE, "is not running");
    }

    @Tag("engine")
    @ParameterizedTest
    @ValueSource(strings = {"docker", "podman"})
    void outpostsOwnImageIsBuiltAndNeverPulled(String engine) {
        Lab.image();
        SandboxProvider provider = LabContract.create(engine, Map.of("image", "outpost-agent:never-built"));
        assertRefused(provider, ErrorCode.IMAGE_MISSING, "outpost image build");
    }

    @Tag("engine")
    @Test
    void anImageThatTheUserNamesIsAskedOfItsRegistry() throws IOException {
        Lab.image();
        List<String> requests = new CopyOnWriteArrayList<>();
        HttpServer registry = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        registry.createContext("/", exchange -> {
            requests.add(exchange.getRequestURI().getPath());
            exchange.sendResponseHeaders(404, -1);
            exchange.close();
        });
        registry.start();
        try {
            String image = "127.0.0.1:" + registry.getAddress().getPort() + "/absent";
            SandboxProvider provider =
                    DockerSandboxProvider.builder().image(image).build();
            assertFails(() -> sandboxes.acquire(provider), ErrorCode.IMAGE_MISSING, "could not pull");
            assertThat(requests).contains("/v2/");
        } finally {
            registry.stop(0);
        }
    }

    @Tag("engine")
    @ParameterizedTest
    @ValueSource(strings = {"docker", "podman"})
    void anImageWithoutAShellFailsItsFirstCommand(String engine) {
        Lab.image();
        String image = "localhost/" + sandboxes.name;
        FileTrees.write(home.resolve("root/file"), image);
        sandboxes.run("sh", "-c", "tar -C \"$HOME/root\" -c . | $0 import - $1", engine, image);
        try (Lease lease = sandboxes.acquire(LabContract.create(engine, Map.of("image", image)))) {
            assertFails(() -> Sandboxes.sh(lease, "true"), ErrorCode.TOOL_MISSING, "no /bin/sh");
        } finally {
            sandboxes.run(engine, "rmi", image);
        }
    }

    @Test
    void mountingOnAnotherMachineIsRefused() {
        // A stand-in for the client, which describes an engine without reaching one.
        FileTrees.write(home.resolve("docker"), "#!/bin/sh\necho '[name=seccomp] Debian 6.1'\n");
        assertThat(home.resolve("docker").toFile().setExecutable(true)).isTrue();
        sandboxes.environment.putAll(Map.of("PATH", home.toString(), "DOCKER_HOST", "ssh://engine.invalid"));
        assertRefused(DockerSandboxProvider.create(), ErrorCode.UNSUPPORTED, "Send it a copy of the repository");
    }

    @Test
    void anIsolatedContainerRefusesMounts() {
        Map<String, ?> settings = Map.of("isolated", true, "mounts", "/data:/data:ro");
        assertFails(() -> LabContract.create("docker", settings), ErrorCode.UNSUPPORTED, "cannot mount /data");
    }

    @ParameterizedTest
    @CsvSource({"image,--privileged", "memory,lots", "user,root", "selinux,on", "mounts,data", "networks,-x"})
    void aBadSettingIsQuoted(String key, String value) {
        assertFails(() -> LabContract.create("docker", Map.of(key, value)), ErrorCode.INVALID_INPUT, "'" + value + "'");
    }

    private static SandboxProvider stock(String engine) {
        return LabContract.create(engine, Map.of("image", Lab.image()));
    }

    /** Both a run and the doctor give this reason. */
    private void assertRefused(SandboxProvider provider, ErrorCode code, String words) {
        assertFails(() -> sandboxes.acquire(provider).close(), code, words);
        assertThat(provider.diagnose(sandboxes.host())).last().satisfies(finding -> {
            assertThat(finding.level()).isEqualTo(Diagnosis.Level.FAILED);
            assertThat(finding.message() + " " + finding.remedy().orElseThrow()).contains(words);
        });
    }

    private static void assertFails(ThrowingCallable call, ErrorCode code, String words) {
        assertThatThrownBy(call)
                .hasMessageContaining(words)
                .isInstanceOfSatisfying(
                        OutpostException.class, e -> assertThat(e.code()).isEqualTo(code));
    }

    @Tag("engine")
    @ParameterizedTest
    @CsvSource({"docker, io.containerd.runc.v2, {{.HostConfig.Runtime}}", "podman, /usr/sbin/runc, {{.OCIRuntime}}"})
    void aRuntimeIsUsedOrElseNamedAsMissing(String engine, String runtime, String format) throws Exception {
        assertThatThrownBy(() -> sandboxes.acquire(
                        LabContract.create(engine, Map.of("image", Lab.image(), "runtime", "absent"))))
                .hasMessageContaining("has no runtime absent");
        try (Lease lease =
                sandboxes.acquire(LabContract.create(engine, Map.of("image", Lab.image(), "runtime", runtime)))) {
            assertThat(Sandboxes.sh(lease, "echo runs")).isEqualTo("runs");
            assertThat(sandboxes.run(engine, "inspect", "--format", format, sandboxes.name))
                    .isEqualTo(runtime);
        }
    }
}
