package dev.outpost.dist.released;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.outpost.cli.CommandList;
import dev.outpost.provider.ProviderSettings;
import dev.outpost.provider.SandboxProviderFactory;
import dev.outpost.result.ErrorCode;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceLoader;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import tools.jackson.core.type.TypeReference;
import tools.jackson.dataformat.toml.TomlMapper;

/** The released manual's tables of flags, provider settings and error codes, whole. Nothing is started here. */
class ReferenceTest {
    private static final Map<String, CommandSpec> COMMANDS = CommandList.described();

    /** "The flags for the agent, the sandbox and the limits." One that can be repeated is given twice. */
    private static final String SANDBOX = " --agent claude:opus --model m --base-url https://example.com --auth key"
            + " --acp a --command c --sandbox docker --image i --cpus 0.5 --memory 4g --pids-limit 9 --user 1:1"
            + " --mount /a:/a --mount /b:/b:ro --mounts /c:/c --network a --network b --networks c --selinux relabel"
            + " --isolated --timeout 1h30m";

    private static final String WORKSPACE = SANDBOX + " --repo . --branch-mode integrate --depth 1"
            + " --include-uncommitted --bootstrap --setup a --setup b --env A --env B=b --env-file a --env-file b"
            + " --cache maven --cache c:~/c:k --copy a --copy b --file a:b --file c:d --auto-commit"
            + " --egress model-only --allow a --allow b:443 --broker-key --value A=a --value B=b";

    private static final String TURNS =
            " --idle-timeout 10m --verify v --retries 2 --schema s --repairs 1 --passes 2 --until DONE --json";
    private static final String BRANCH = " --branch b --from HEAD";
    private static final String NEGATED =
            " --no-isolated --no-include-uncommitted --no-bootstrap --no-auto-commit --no-broker-key";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "run: BRIEF --resume 3f9a" + WORKSPACE + TURNS + BRANCH,
                "run: --brief-file -" + NEGATED,
                "run: -- -brief",
                "attach: --shell --brief b --resume 3f9a" + WORKSPACE + BRANCH,
                "attach: --brief-file b" + NEGATED,
                "attach: 3f9a",
                "speculate: BRIEF --name n --parallel 2 --copies 2 --score s --token-budget 9 --time-budget 1m --integrate"
                        + WORKSPACE + TURNS,
                "speculate: --agent claude:opus --agent codex --command a --command b --brief-file a --brief-file b"
                        + NEGATED,
                "batch: a.md b.md --name n --parallel 8" + WORKSPACE + TURNS + BRANCH,
                "batch: a.md" + NEGATED,
                "steer: 3f9a - --json",
                "cancel: 3f9a --json",
                "runs: --json",
                "show: 3f9a --json",
                "logs: 3f9a -f --json",
                "logs: 3f9a --follow",
                "diff: 3f9a --json",
                "land: 3f9a --auto-commit --json",
                "export: 3f9a -o a --json",
                "export: 3f9a --output a",
                "recover: 3f9a --json",
                "prune: --dry-run --older-than 14d --include-unlanded --json",
                "cache list: --json",
                "cache clear: maven npm --all --json",
                "demo: --idle-timeout 1m --json" + SANDBOX,
                "doctor: --idle-timeout 1m --repo . --json" + SANDBOX,
                "image build: --sandbox podman --image i --base-image b --jdk 21 --build-arg AGENTS=a --json",
                "init: --json",
                "providers: --json"
            })
    void aCommandTakesItsFlags(String line) {
        String[] parts = line.split(": ", 2);
        CommandLine parser = new CommandLine(COMMANDS.get(parts[0]));

        assertThat(parser.parseArgs(parts[1].split(" ")).unmatched()).isEmpty();
        assertThat(parser.getCommandSpec().optionsMap()).containsKeys("-h", "--help");
    }

    private static final String CONTAINER = """
            { image = "i", cpus = 0.5, memory = "512m", pids-limit = 99, mounts = ["/tmp:/a", "/tmp:/b:ro"], \
            networks = ["a"], user = "1000:1000", selinux = "relabel", isolated = false }""";
    private static final String HOSTED =
            "renewal-seconds = 900, request-seconds = 60, api-url = \"https://example.com\"";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "docker = " + CONTAINER,
                "podman = " + CONTAINER,
                "docker = { cpus = 2, networks = 'none', selinux = 'disable', isolated = true }",
                "vercel = { image = 'i', cpus = 2, region = 'iad1', " + HOSTED + " }",
                "vercel = { snapshot = 's' }",
                "daytona = { image = 'i', cpus = 2, memory = '4g', disk = '4g', region = 'eu', " + HOSTED + " }",
                "daytona = { snapshot = 's' }",
                """
        kubernetes = { context = "c", namespace = "n", image = "i", cpus = 2, memory = "4g", cpu-request = 1, \
        memory-request = "512Mi", disk = "4g", runtime-class = "gvisor", node-selector = ["a=b"], \
        pull-secrets = ["s"], user = "1000:1000", pod-template = "/pod.yaml", start-seconds = 600 }""",
                """
        firecracker = { binary = "firecracker", kernel = "/k", initrd = "/i", rootfs = "/r", \
        taps = ["tap0:172.29.0.1:172.29.0.2"], ssh-key = "/s", user = "outpost", host-key = "/h", cpus = 1, \
        memory = "2g", boot-args = "quiet", jailer = "/j", jailer-user = "1000:1000" }"""
            })
    void aProviderReadsEveryKeyOfItsTable(String toml) {
        String name = toml.split(" ")[0];
        Map<String, Map<String, Object>> tables = new TomlMapper().readValue(toml, new TypeReference<>() {});
        ProviderSettings settings = ProviderSettings.of(name, tables.get(name));

        assertThat(ServiceLoader.load(SandboxProviderFactory.class))
                .filteredOn(factory -> factory.name().equals(name))
                .singleElement()
                .satisfies(
                        factory -> assertThat(factory.create(settings).name()).isEqualTo(name));
        assertThatNoException().isThrownBy(settings::refuseUnknownKeys);
    }

    @ParameterizedTest
    @CsvSource({
        "1, agent_failed usage_limit setup_failed check_failed no_winner batch_failed answer_invalid incomplete",
        "1, transfer_failed host_failed",
        "2, invalid_input unsupported",
        "3, provider_unavailable image_missing tool_missing credential_missing authentication_failed sandbox_lost",
        "4, busy conflict unchecked history_rewritten",
        "124, timed_out idle_timed_out",
        "130, cancelled"
    })
    void anErrorCodeKeepsItsExitStatus(int status, String codes) {
        assertThat(codes.toUpperCase(Locale.ROOT).split(" "))
                .allSatisfy(
                        code -> assertThat(ErrorCode.valueOf(code).exitStatus()).isEqualTo(status));
    }
}
