package dev.outpost.provider;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outpost.provider.docker.DockerSandboxProvider;
import dev.outpost.provider.firecracker.FirecrackerSandboxProvider;
import dev.outpost.provider.local.LocalSandboxProvider;
import dev.outpost.provider.podman.PodmanSandboxProvider;
import dev.outpost.result.OutpostException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BuiltInSettingsTest {
    @Test
    void aProviderWithNothingSetHasAnEmptyTable() {
        assertStoredAs(DockerSandboxProvider.create(), Map.of());
        assertStoredAs(PodmanSandboxProvider.create(), Map.of());
        assertStoredAs(LocalSandboxProvider.create(), Map.of());
        assertStoredAs(FirecrackerSandboxProvider.builder().build(), Map.of());
    }

    @Test
    void everyOptionOfAContainerIsStored() {
        assertStoredAs(
                DockerSandboxProvider.builder()
                        .image("node:24")
                        .cpus(2)
                        .memory("4G")
                        .pidsLimit(64)
                        .mount(Mount.readOnly(Path.of("data"), "/data"))
                        .mount(Mount.writable(Path.of("/a:b"), "/ends:ro"))
                        .network("front")
                        .network("back")
                        .user("1:2")
                        .selinux(SelinuxMode.RELABEL)
                        .build(),
                Map.of(
                        "image",
                        "node:24",
                        "cpus",
                        2.0,
                        "memory",
                        "4G",
                        "pids-limit",
                        64,
                        "mounts",
                        List.of(absolute("data") + ":/data:ro", "/a:b:/ends:ro:rw"),
                        "networks",
                        List.of("front", "back"),
                        "user",
                        "1:2",
                        "selinux",
                        "relabel"));
        assertStoredAs(
                PodmanSandboxProvider.builder()
                        .repositoryMode(RepositoryMode.ISOLATED)
                        .build(),
                Map.of("isolated", true));
    }

    @ParameterizedTest
    @ValueSource(strings = {"/one:/two", "/one\ntwo"})
    void aMountThatWouldBeReadBackAsAnotherCannotBeStored(String target) {
        assertThat(DockerSandboxProvider.builder()
                        .mount(Mount.writable(Path.of("/data"), target))
                        .build()
                        .settings())
                .isEmpty();
    }

    @Test
    void everyOptionOfAVmIsStoredWithPathsThatDoNotDependOnTheCurrentDirectory() {
        SandboxProvider provider = FirecrackerSandboxProvider.builder()
                .binary(Path.of("bin/firecracker"))
                .kernel(Path.of("vmlinux"))
                .initrd(Path.of("~/initrd"))
                .rootfs(Path.of("/rootfs"))
                .sshKey(Path.of("/key"))
                .hostKey(Path.of("/key.pub"))
                .tap("a", "10.0.0.1", "10.0.0.2")
                .tap("b", "10.0.0.5", "10.0.0.6")
                .user("agent")
                .cpus(2)
                .memory("4g")
                .bootArgs("quiet")
                .jailer(Path.of("jailer"), 900, 901)
                .build();

        assertStoredAs(
                provider,
                Map.ofEntries(
                        entry("binary", absolute("bin/firecracker")),
                        entry("kernel", absolute("vmlinux")),
                        entry("initrd", "~/initrd"),
                        entry("rootfs", "/rootfs"),
                        entry("ssh-key", "/key"),
                        entry("host-key", "/key.pub"),
                        entry("taps", List.of("a:10.0.0.1:10.0.0.2", "b:10.0.0.5:10.0.0.6")),
                        entry("user", "agent"),
                        entry("cpus", 2),
                        entry("memory", "4g"),
                        entry("boot-args", "quiet"),
                        entry("jailer", "jailer"),
                        entry("jailer-user", "900:901")));
        // Recovery reads these from the records of earlier releases, so their form is fixed.
        assertThat(provider.locate(Host.of(Map.of("HOME", "/home/me"), Path.of("/state")), "vm")
                        .details())
                .containsEntry("initrd", "/home/me/initrd")
                .containsEntry("taps", "a:10.0.0.1:10.0.0.2 b:10.0.0.5:10.0.0.6")
                .containsEntry("cpus", "2")
                .containsEntry("memory", "4096");
    }

    @ParameterizedTest
    @ValueSource(strings = {"docker", "podman", "firecracker", "local"})
    void aFactoryReadsExactlyItsKeysAndAcceptsTheirExamples(String name) {
        List<ProviderKey> keys = factory(name).keys();
        for (ProviderKey key : keys) {
            Map<String, Object> table = new HashMap<>();
            keys.stream()
                    .filter(other -> other.equals(key) || (isJailers(key) && isJailers(other)))
                    .forEach(other -> table.put(other.name(), other.example()));
            assertThat(create(name, table).settings()).contains(table);
        }
        String names =
                String.join(", ", keys.stream().map(ProviderKey::name).sorted().toList());
        assertThatThrownBy(() -> create(name, Map.of("unknown", true)))
                .hasMessageContaining(keys.isEmpty() ? "Remove it." : "Its settings are: " + names + ".");
    }

    @Test
    void dockerAndPodmanHaveTheSameKeys() {
        assertThat(factory("docker").keys())
                .isNotEmpty()
                .isEqualTo(factory("podman").keys());
    }

    @ParameterizedTest
    @CsvSource({
        "firecracker, jailer-user, 900:900, without a jailer",
        "firecracker, jailer, /usr/bin/jailer, like 900:900",
        "firecracker, taps, outpost0, is not a TAP device",
        "firecracker, taps, outpost0:a:b, is not a TAP device",
        "docker, mounts, data:/data, is not a mount",
        "docker, image, --privileged, is not an image's name",
        "docker, cpus, many, has the wrong type"
    })
    void aSettingThatCannotTakeEffectIsRefused(String name, String key, String value, String message) {
        assertThatThrownBy(() -> create(name, Map.of(key, value)))
                .isInstanceOf(OutpostException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, -1, Double.NaN, Double.POSITIVE_INFINITY})
    void aBuilderRefusesABadValueAtOnce(double cpus) {
        assertThatThrownBy(() -> DockerSandboxProvider.builder().cpus(cpus))
                .hasMessageContaining("is not a number of CPUs");
    }

    @Test
    void keysAreEqualByValue() {
        ProviderKey key = ProviderKey.text("a", "A", "Help.", "b").matching("b", "a b", "Give b.");

        assertThat(key.withFlags("--a"))
                .isEqualTo(key.withFlags("--a"))
                .hasSameHashCodeAs(key.withFlags("--a"))
                .isNotEqualTo(key);
    }

    private static void assertStoredAs(SandboxProvider provider, Map<String, Object> table) {
        assertThat(provider.settings()).contains(table);
        assertThat(create(provider.name(), table).settings()).contains(table);
    }

    /** The jailer and its user are valid only together. */
    private static boolean isJailers(ProviderKey key) {
        return key.name().startsWith("jailer");
    }

    private static SandboxProvider create(String name, Map<String, ?> table) {
        ProviderSettings settings = ProviderSettings.of(name, table);
        SandboxProvider provider = factory(name).create(settings);
        settings.refuseUnknownKeys();
        return provider;
    }

    private static SandboxProviderFactory factory(String name) {
        return ServiceLoader.load(SandboxProviderFactory.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(factory -> factory.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static String absolute(String path) {
        return Path.of(path).toAbsolutePath().toString();
    }
}
