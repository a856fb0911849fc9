package dev.outpost.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outpost.agent.Agent;
import dev.outpost.document.DocumentReader;
import dev.outpost.document.JobDocument;
import dev.outpost.document.JobJson;
import dev.outpost.document.JobVariables;
import dev.outpost.document.Option;
import dev.outpost.document.Source;
import dev.outpost.io.FileTrees;
import dev.outpost.job.Job;
import dev.outpost.provider.Host;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    @TempDir
    Path home;

    private Path repository;

    @BeforeEach
    void checkout() throws IOException {
        repository = home.toRealPath().resolve("shop");
        Files.createDirectories(repository.resolve(".git/worktrees/side"));
        Files.createDirectories(repository.resolve("src"));
    }

    private JobDocument load(String user, String own) {
        return load(user, own, JobDocument.EMPTY);
    }

    private JobDocument load(String user, String own, JobDocument flags) {
        FileTrees.write(home.resolve(".config/outpost/config.toml"), user);
        FileTrees.write(repository.resolve("outpost.toml"), own);
        return loadIn(repository.resolve("src"), flags);
    }

    private JobDocument loadIn(Path directory, JobDocument flags) {
        return resolver().withSettings(List.of(flags.with(Option.REPO, directory.toString())), Path.of(""));
    }

    private JobResolver resolver() {
        return new JobResolver(Host.of(Map.of("HOME", home.toString()), home));
    }

    private JobDocument flags(Map<String, ?> entries) {
        return DocumentReader.read(entries, new Source(Source.Kind.FLAGS, "", home, home));
    }

    private static Agent agent(JobDocument job) {
        return Job.builder().change(empty -> job).build().task().agent();
    }

    @Test
    void flagsOutrankTheUsersSectionThenTheRepositorysFileThenTheUsersFile() {
        JobDocument job = load("""
verify = "user"
model = "user"
timeout = "1m"
idle-timeout = "1m"
[repository."~/shop"]
verify = "section"
model = "section"
[repository."/elsewhere"]
idle-timeout = "9m"
""", "verify = 'repo'\nmodel = 'repo'\ntimeout = '2m'", flags(Map.of("verify", "flag")));

        assertThat(Stream.of(Option.VERIFY, Option.MODEL, Option.TIMEOUT, Option.IDLE_TIMEOUT)
                        .map(option -> job.text(option).orElseThrow()))
                .containsExactly("flag", "section", "2m", "1m");
    }

    @Test
    void aSectionAlsoCoversTheRepositorysLinkedWorktrees() {
        load("[repository.'~/shop']\nmodel = 'section'", "");
        FileTrees.write(home.resolve("side/.git"), "gitdir: " + repository + "/.git/worktrees/side\n");

        assertThat(loadIn(home.resolve("side"), JobDocument.EMPTY).text(Option.MODEL))
                .contains("section");
    }

    @Test
    void aProviderGetsItsOwnTableAndNoOther() {
        String user = "[docker]\nimage = 'mine'\ncpus = 2\n[podman]\nmemory = '1g'\n[vercel]\nimage = 'cloud'";

        assertThat(load(
                                user,
                                "[docker]\nimage = 'ours'",
                                JobDocument.EMPTY.withTable(
                                        JobDocument.CHOSEN_PROVIDER, Map.of("cpus", 3.0), Source.JAVA))
                        .settings("docker"))
                .isEqualTo(Map.of("image", "ours", "cpus", 3.0));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sandbox = 'local'",
                "branch-mode = 'current'",
                "in-place = true",
                "base-url = 'http://localhost'",
                "auth = 'account'",
                "env = ['HOME']",
                "env-file = '.env'",
                "copy = ['.env']",
                "file = ['~/key:/key']",
                "docker.mounts = ['/srv:/srv']",
                "podman.networks = ['host']",
                "docker.user = '0:0'",
                "docker.isolated = false",
                "vercel.api-url = 'https://example.com'"
            })
    void theRepositorysFileReachesNothingOfTheHostThoughTheUsersFileMay(String line) {
        FileTrees.write(home.resolve(".config/outpost/.env"), "");
        assertThatCode(() -> load(line, "")).doesNotThrowAnyException();
        assertThatThrownBy(() -> load("", line)).hasMessageContaining("outpost.toml may not");
    }

    @Test
    void theRepositorysFileMayNotBeALinkToAHostFile() throws IOException {
        Files.createSymbolicLink(repository.resolve("outpost.toml"), Files.writeString(home.resolve("private"), ""));

        assertThatThrownBy(() -> loadIn(repository, JobDocument.EMPTY)).hasMessageContaining("not a plain file");
    }

    @Test
    void theRepositorysFileCannotSendAnotherAgentsCredentialToTheUsersBaseUrl() {
        assertThatThrownBy(() -> load("base-url = 'http://localhost/v1'", "agent = 'codex'"))
                .hasMessageContaining("would go to your base-url");
    }

    @Test
    void settingsWrittenForOneAgentAreNotReadForAnother() {
        String user = "agent = 'claude'\nbase-url = 'not a URL'";

        assertThat(agent(load(user, "", flags(Map.of("agent", "codex")))).name())
                .isEqualTo("codex");
        assertThatThrownBy(() -> agent(load(user, ""))).hasMessageContaining("config.toml, key 'base-url'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            timout = '1m'       | key 'timout'
            timeout = 30        | key 'timeout'
            auto-commit = 'yes' | key 'auto-commit'
            setup = [1]         | key 'setup'
            docker = 'yes'      | key 'docker'
            docker.cpus = 'two' | 'cpus'
            docker.imgae = 'x'  | 'imgae'
            agent = claude      | line 1
            agent\u00a0= 'claude'    | no-break spaces
            """)
    void aMistakeNamesTheFileAndTheKey(String line, String named) {
        assertThatThrownBy(() -> load("", line))
                .isInstanceOf(OutpostException.class)
                .hasMessageContainingAll(repository.resolve("outpost.toml").toString(), named);
    }

    @Test
    void aFileFromWindowsReadsLikeAnyOther() {
        JobDocument job = load("", "\uFEFF# Ours\r\ntimeout = \"1h 30m\"\r\n");

        assertThat(job.time(Option.TIMEOUT)).hasMinutes(90);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            sandbox = 'podman'\\npodman.isolated = true | docker
            sandbox = 'podman'                          | docker
            sandbox = 'kubernetes'                      | docker
            docker.isolated = true                      | podman
            docker.networks = 'none'                    | podman
            docker.memory = '1g'                        | podman
            podman.mounts = ['/srv:/srv']               | podman
            ``                                          | vercel
            """)
    void theRepositorysFileCannotExchangeTheUsersSandboxForOneThatMayBeLooser(String user, String own) {
        assertThatThrownBy(() -> load(user.replace("\\n", "\n"), "sandbox = '" + own + "'"))
                .hasMessageContaining("outpost.toml may not choose the sandbox " + own);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "sandbox = 'local'", "sandbox = 'podman'"})
    void theRepositorysFileMayChooseAContainerThatIsNoLooser(String user) {
        assertThat(load(user, "sandbox = 'podman'").provider().name()).isEqualTo("podman");
    }

    @Test
    void theRepositorysFileLowersTheUsersLimitsAndNeverRaisesThem() {
        assertThat(load(
                                "[docker]\nmemory = '2g'\ncpus = 4\npids-limit = 100",
                                "[docker]\nmemory = '4096m'\ncpus = 1\npids-limit = 200")
                        .settings("docker")
                        .entrySet())
                .extracting(Object::toString)
                .containsExactlyInAnyOrder("memory=2g", "cpus=1", "pids-limit=100");
    }

    @Test
    void aStrongerEnvFileOutranksAWeakerVariableAndAnEmptyListLiftsNoEgressRule() {
        FileTrees.write(home.resolve("vars.env"), "A=file\nB=file\n");

        JobDocument job = load(
                "env = ['A=user', 'C=user']\nallow = ['example.com']",
                "allow = []",
                flags(Map.of("env-file", "vars.env", "env", "B=flag")));

        assertThat(JobVariables.values(job)).isEqualTo(Map.of("A", "file", "B", "flag", "C", "user"));
        assertThat(job.texts(Option.ALLOW)).containsExactly("example.com");
    }

    @Test
    void aSettingThatDoesNotFitTheRunIsLeftOutAndTheSameFlagIsRefused() {
        assertThat(load("sandbox = 'local'\ncache = 'npm'\ndepth = 5", "").options())
                .doesNotContain(Option.CACHE, Option.DEPTH);
        assertThatThrownBy(() -> load("", "", flags(Map.of("repairs", 2))))
                .hasMessageContaining("--repairs: It needs a schema");
    }

    @Test
    void theRepositoryMayAddGuardsAndAReviewAndNeverLoosenTheUsers() {
        JobDocument tighter = load("protect = 'a'\nmax-diff = 100", "protect = ['b']\nmax-diff = 50\nreview = true");
        JobDocument looser = load("protect = 'a'\nmax-diff = 100", "protect = []\nmax-diff = 500");

        assertThat(tighter.texts(Option.PROTECT)).containsExactly("a", "b");
        assertThat(tighter.count(Option.MAX_DIFF)).isEqualTo(50);
        assertThat(tighter.flag(Option.REVIEW)).isTrue();
        assertThat(looser.texts(Option.PROTECT)).containsExactly("a");
        assertThat(looser.count(Option.MAX_DIFF)).isEqualTo(100);
        assertThatThrownBy(() -> load("review = true", "review = false"))
                .hasMessageContaining("may not set 'review' to false");
        assertThatThrownBy(() -> load("", "protect = '!a'")).hasMessageContaining("is not a pattern");
    }

    @Test
    void aJobDocumentInACheckoutMayRepeatTheUsersSettingsAndGoNoFurther() {
        load("sandbox = 'local'\nenv = ['CI=true']", "");
        Path inside = repository.resolve("job.json");
        String printed =
                JobJson.write(loadIn(repository, flags(Map.of("brief", "Go.")))).toString();
        FileTrees.write(inside, printed);
        assertThat(JobJson.write(resolver().toRun(loadIn(repository, resolver().document(inside)))))
                .hasToString(printed);

        for (String planted : List.of("{\"env\": \"HOME\"}", "{\"env\": \"CI=other-value\"}", "{\"repo\": \"..\"}")) {
            FileTrees.write(inside, planted);
            FileTrees.write(home.resolve("job.json"), planted);
            assertThatThrownBy(() -> resolver()
                            .withSettings(
                                    List.of(resolver().document(inside), flags(Map.of("repo", "shop"))), Path.of("")))
                    .hasMessageContainingAll("job.json may not set", "--job - <");
            assertThatCode(() -> loadIn(repository, resolver().document(home.resolve("job.json"))))
                    .doesNotThrowAnyException();
        }
    }
}
