package dev.outpost.cli.option;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.outpost.agent.Auth;
import dev.outpost.agent.codex.Codex;
import dev.outpost.catalog.Providers;
import dev.outpost.document.JobDocument;
import dev.outpost.document.Option;
import dev.outpost.document.OptionReference;
import dev.outpost.document.Source;
import dev.outpost.document.ValueType;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Json;
import dev.outpost.job.Answer;
import dev.outpost.job.BranchMode;
import dev.outpost.job.Brief;
import dev.outpost.job.Cache;
import dev.outpost.job.Egress;
import dev.outpost.job.Job;
import dev.outpost.job.OnLimit;
import dev.outpost.provider.Host;
import dev.outpost.provider.ProviderKey;
import dev.outpost.provider.RepositoryMode;
import dev.outpost.provider.podman.PodmanSandboxProvider;
import dev.outpost.result.OutpostException;
import dev.outpost.settings.JobResolver;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.toml.TomlMapper;

/** Takes every option and every provider's key through each format that may carry it. A new one is included by itself. */
class EveryOptionTest {
    /** All that a file in a checkout may set. To add one, be sure that no value gives an agent more of the host. */
    private static final Set<String> IN_OUTPOST_TOML = Set.of(
            "agent",
            "model",
            "sandbox",
            "branch-mode",
            "setup",
            "verify",
            "retries",
            "cache",
            "auto-commit",
            "timeout",
            "idle-timeout",
            "protect",
            "max-diff",
            "review",
            "run-trailer",
            "prepare",
            "prepare-key",
            "devcontainer");

    private static final Set<String> ALSO_IN_A_CHECKOUTS_DOCUMENT = Set.of(
            "brief",
            "value",
            "slash-command",
            "command",
            "acp",
            "acp-name",
            "schema",
            "repairs",
            "passes",
            "until",
            "continue-conversation");

    private static final Set<String> PROVIDER_KEYS_IN_A_CHECKOUT =
            Set.of("image", "cpus", "memory", "pids-limit", "isolated");

    /** What an option needs beside it. */
    private static final Map<Option, Map<String, Object>> COMPANIONS = Map.of(
            Option.REPAIRS,
            Map.of("schema", true),
            Option.ACP_NAME,
            Map.of("acp", "agent"),
            Option.FROM,
            Map.of("branch", "topic"),
            Option.SLASH_COMMAND,
            Map.of("brief", "/fix"),
            Option.VALUE,
            Map.of("brief", "Use {{VERSION}}."),
            Option.SETUP_ALLOW,
            Map.of("allow", List.of("registry.example.com")),
            Option.DEPTH,
            Map.of("docker", Map.of("isolated", true)));

    private Path home;
    private Path checkout;
    private Host host;

    @BeforeEach
    void makeAUser(@TempDir Path directory) throws IOException {
        home = directory.toRealPath();
        checkout = Files.createDirectories(home.resolve("own/.git")).getParent();
        Files.createDirectories(home.resolve("shop/.git"));
        Files.writeString(home.resolve("brief.md"), "From a file.");
        Files.writeString(home.resolve("test.env"), "A=1");
        host = Host.of(Map.of("HOME", home.toString()), home.resolve("state"));
    }

    /** A resumed job needs a run, and has tests of its own. */
    static Stream<Option> options() {
        return Stream.of(Option.values()).filter(option -> option != Option.RESUME);
    }

    private Map<String, Object> entries(Option option) {
        Map<String, Object> entries = new LinkedHashMap<>(COMPANIONS.getOrDefault(option, Map.of()));
        Object example = option.example();
        if (option.label().matches("DIR|FILE.*") && option != Option.SCHEMA && !(example instanceof Boolean)) {
            String path =
                    home.resolve(example.toString().replaceAll("[\\[\\]]", "")).toString();
            example = option.isList() ? List.of(path) : path;
        }
        entries.put(option.key(), example);
        return entries;
    }

    private JsonNode resolved(JobDocument given) {
        JobDocument here = JobDocument.EMPTY.with(Option.REPO, checkout.toString());
        return Json.MAPPER.readTree(JobFlags.job(new JobResolver(host).withSettings(List.of(here, given), Path.of("")))
                .toJson());
    }

    private JsonNode fromDocument(Path directory, Map<String, Object> entries) {
        FileTrees.write(directory.resolve("job.json"), Json.MAPPER.writeValueAsString(entries));
        return resolved(new JobResolver(host).document(directory.resolve("job.json")));
    }

    private JsonNode fromToml(Path file, Map<String, Object> entries) {
        FileTrees.write(file, TomlMapper.shared().writeValueAsString(entries));
        try {
            return resolved(JobDocument.EMPTY);
        } finally {
            FileTrees.delete(file);
        }
    }

    private JsonNode fromUsersSettings(Map<String, Object> entries) {
        return fromToml(home.resolve(".config/outpost/config.toml"), entries);
    }

    private JsonNode fromFlags(Map<String, Object> entries) {
        List<String> words = new ArrayList<>();
        entries.forEach((key, value) -> addFlag(key, value, words));
        CommandSpec command = CommandSpec.create();
        JobFlags flags = JobFlags.all();
        flags.addTo(command);
        new CommandLine(command)
                .setExpandAtFiles(false)
                .setInterpolateVariables(false)
                .parseArgs(words.toArray(String[]::new));
        return resolved(
                flags.document(new Source(Source.Kind.FLAGS, "", Path.of(""), Source.home(host.environment()))));
    }

    private void addFlag(String key, Object value, List<String> words) {
        if (key.equals("schema")) {
            FileTrees.write(home.resolve("schema.json"), Json.MAPPER.writeValueAsString(value));
            words.add("--schema=" + home.resolve("schema.json"));
        } else if (value instanceof Map<?, ?> table) {
            table.forEach((name, item) -> addFlag(name.toString(), item, words));
        } else if (value instanceof List<?> items) {
            items.forEach(item -> addFlag(key, item, words));
        } else {
            words.add(value instanceof Boolean on ? (on ? "--" : "--no-") + key : "--" + key + "=" + value);
        }
    }

    private void assertSameInEveryFormat(Map<String, Object> entries) {
        JsonNode job = fromDocument(home, entries);

        assertThat(fromFlags(entries)).as("flags").isEqualTo(job);
        assertThat(resolved(
                        Job.fromJson(Json.MAPPER.writeValueAsString(entries)).document()))
                .as("Java")
                .isEqualTo(job);
        assertThat(resolved(Job.fromJson(job.toString()).document()))
                .as("printed and read again")
                .isEqualTo(job);
        Answer<String> schema = Answer.ofSchema(OptionReference.schema().toString());
        assertThatCode(() -> List.of(
                        schema.validate(job.toString()), schema.validate(Json.MAPPER.writeValueAsString(entries))))
                .doesNotThrowAnyException();
    }

    @ParameterizedTest
    @MethodSource("options")
    void anOptionGivesTheSameJobInEachFormatThatMayCarryIt(Option option) {
        Map<String, Object> entries = entries(option);
        JsonNode job = fromDocument(home, entries);

        if (option != Option.SLASH_COMMAND && option != Option.FROM) {
            assertThat(job).isNotEqualTo(fromDocument(home, COMPANIONS.getOrDefault(option, Map.of())));
        }
        assertSameInEveryFormat(entries);
        if (!option.isInSettings()) {
            assertThatThrownBy(() -> fromUsersSettings(Map.of(option.key(), entries.get(option.key()))))
                    .hasMessageContaining("key '" + option.key() + "'");
        } else if (option == Option.IN_PLACE) {
            // As a setting it does not also choose the current mode.
            assertThat(((ObjectNode) fromUsersSettings(entries)).put("branch-mode", "current"))
                    .isEqualTo(job);
        } else {
            assertThat(fromUsersSettings(entries)).isEqualTo(job);
        }
    }

    @ParameterizedTest
    @MethodSource("options")
    void aFileInACheckoutSetsOnlyWhatItMay(Option option) {
        Map<String, Object> entries = entries(option);
        JsonNode job = fromDocument(home, entries);

        assertAllowedOnlyIf(
                IN_OUTPOST_TOML.contains(option.key()), job, () -> fromToml(checkout.resolve("outpost.toml"), entries));
        assertAllowedOnlyIf(
                IN_OUTPOST_TOML.contains(option.key()) || ALSO_IN_A_CHECKOUTS_DOCUMENT.contains(option.key()),
                job,
                () -> fromDocument(checkout, entries));
    }

    private void assertAllowedOnlyIf(boolean allowed, JsonNode job, Supplier<JsonNode> read) {
        if (allowed) {
            assertThat(read.get()).isEqualTo(job);
        } else {
            assertThatThrownBy(read::get)
                    .hasMessageMatching("(?s)" + Pattern.quote(checkout.toString()) + ".*(may not|cannot hold it).*");
        }
    }

    @Test
    void aProvidersKeyDoesTheSame() {
        Providers.installed().forEach((name, factory) -> {
            for (ProviderKey key : factory.keys()) {
                Map<String, Object> table = new HashMap<>(Map.of(key.name(), key.example()));
                // These two are refused without each other.
                factory.keys().stream()
                        .filter(other ->
                                key.name().startsWith("jailer") && other.name().startsWith("jailer"))
                        .forEach(other -> table.put(other.name(), other.example()));
                Map<String, Object> entries = Map.of("sandbox", name, name, table);
                JsonNode job = fromDocument(home, entries);

                assertThat(job.path(name).has(key.name())).as(key.name()).isTrue();
                assertThat(fromUsersSettings(entries)).isEqualTo(job);
                if (!key.flags().isEmpty()) {
                    assertSameInEveryFormat(entries);
                }
                Path settings = home.resolve(".config/outpost/config.toml");
                FileTrees.write(settings, "sandbox = '" + name + "'");
                assertAllowedOnlyIf(
                        PROVIDER_KEYS_IN_A_CHECKOUT.contains(key.name()),
                        job,
                        () -> fromToml(checkout.resolve("outpost.toml"), Map.of(name, table)));
                FileTrees.delete(settings);
            }
        });
    }

    @Test
    void randomSetsOfOptionsWithAwkwardTextsDoToo() {
        Random random = new Random(14);
        List<String> texts =
                List.of("a b", "é\"q'\\n", "$(id) ${HOME} `x`", "@file", "line\nbreak\ttab", "--json", "日本 \u2028");
        List<Option> independent = options()
                .filter(option -> !option.goesWith(Option.AGENT)
                        && !option.goesWith(Option.BRIEF)
                        && !option.goesWith(Option.BRANCH))
                .filter(option -> !Set.of(
                                Option.NO_VERIFY, Option.IN_PLACE, Option.VALUE, Option.SLASH_COMMAND, Option.SANDBOX)
                        .contains(option))
                .toList();
        for (int round = 0; round < 25; round++) {
            Map<String, Object> entries = new LinkedHashMap<>();
            independent.stream()
                    .filter(option -> random.nextInt(3) == 0)
                    .forEach(option -> entries.putAll(entries(option)));
            Stream.of("brief", "verify", "until")
                    .forEach(key -> entries.put(key, "x " + texts.get(random.nextInt(texts.size()))));

            assertSameInEveryFormat(entries);
        }
    }

    @ParameterizedTest
    @MethodSource("options")
    void aWrongTypeIsRefusedByItsKeyAndByTheSchema(Option option) {
        String misfit = option.type() == ValueType.AMOUNT ? "true" : "1.5";
        for (String wrong : List.of("null", misfit, "[[]]", "[null]")) {
            String json = "{\"" + option.key() + "\": " + wrong + "}";

            OutpostException failure = catchThrowableOfType(OutpostException.class, () -> Job.fromJson(json));

            assertThat(failure).as(json).hasMessageContaining("key '" + option.key() + "'");
            assertThat(failure.code().exitStatus()).isEqualTo(2);
        }
        Answer<String> schema = Answer.ofSchema(OptionReference.schema().toString());
        assertThatThrownBy(() -> schema.validate("{\"" + option.key() + "\": " + misfit + "}"))
                .hasMessageContaining(option.key());
    }

    @Test
    void theBuildersWriteTheSameDocument() {
        Job job = Job.builder()
                .agent(Codex.create()
                        .withModel("opus")
                        .withBaseUrl(URI.create("https://models.example.com"))
                        .withAuth(Auth.KEY))
                .brief(Brief.text("/fix").asSlashCommand())
                .repository(home.resolve("shop"))
                .sandboxProvider(PodmanSandboxProvider.builder()
                        .repositoryMode(RepositoryMode.ISOLATED)
                        .build())
                .branchMode(BranchMode.named("topic", "main"))
                .env("CI", "true")
                .envFile(home.resolve("test.env"))
                .setup("npm ci")
                .copy("node_modules")
                .file(Path.of("/etc/ca.pem"), "~/ca.pem")
                .cache(Cache.of("maven"))
                .depth(1)
                .includeUncommitted(true)
                .bootstrap(false)
                .checkpointInterval(Duration.ofMinutes(90))
                .egress(Egress.allow("registry.example.com"))
                .brokerKey(false)
                .autoCommit(true)
                .timeout(Duration.ofMinutes(90))
                .idleTimeout(Duration.ofMinutes(90))
                .verify("mvn -q verify")
                .retries(1)
                .answer(Answer.ofSchema("{\"type\": \"array\"}").withRepairs(3))
                .passes(2)
                .until("ALL-DONE")
                .name("fix-importer")
                .onLimit(OnLimit.WAIT)
                .fallback(Codex.create().withBaseUrl(URI.create("https://models.example.com/v1")))
                .tokenBudget(2_000_000)
                .costBudget(2.5)
                .price("codex", 1.25, 0.125, 10)
                .notifyWith("~/bin/tell-me")
                .protect("src/test/**")
                .maxDiff(500)
                .review(true)
                .push("upstream")
                .pullRequest(true)
                .pullRequestBase("release")
                .forge("gitea=https://git.example.com")
                .author("Agent", "agent@example.com")
                .runTrailer(true)
                .noVerify(true)
                .continueConversation(false)
                .build();
        Map<String, Object> entries = new HashMap<>(Map.of("brief", "/fix", "podman", Map.of("isolated", true)));
        job.document()
                .options()
                .forEach(option ->
                        entries.putIfAbsent(option.key(), entries(option).get(option.key())));

        assertThat(resolved(job.document())).isEqualTo(fromDocument(home, entries));
    }
}
