package dev.outpost.settings;

import dev.outpost.document.Value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outpost.io.FileTrees;
import dev.outpost.provider.Host;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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

    private Settings load(String user, String own, Layer flags) {
        FileTrees.write(home.resolve(".config/outpost/config.toml"), user);
        FileTrees.write(repository.resolve("outpost.toml"), own);
        return loadIn(repository.resolve("src"), flags);
    }

    private Settings loadIn(Path directory, Layer flags) {
        return Settings.load(Host.of(Map.of("HOME", home.toString()), home), Checkout.around(directory), flags);
    }

    @Test
    void flagsOutrankTheUsersSectionThenTheRepositorysFileThenTheUsersFile() {
        Settings settings = load(
                """
                agent = "user"
                model = "user"
                timeout = "user"
                idle-timeout = "user"
                [repository."~/shop"]
                agent = "section"
                model = "section"
                [repository."/elsewhere"]
                idle-timeout = "other"
                """,
                "agent = 'repo'\nmodel = 'repo'\ntimeout = 'repo'",
                Layer.flags().set(Key.AGENT, "flag"));

        assertThat(Stream.of(Key.AGENT, Key.MODEL, Key.TIMEOUT, Key.IDLE_TIMEOUT)
                        .map(key -> settings.one(key).orElseThrow().text()))
                .containsExactly("flag", "section", "repo", "user");
    }

    @Test
    void aSectionAlsoCoversTheRepositorysLinkedWorktrees() {
        load("[repository.'~/shop']\nmodel = 'section'", "", Layer.flags());
        FileTrees.write(home.resolve("side/.git"), "gitdir: " + repository + "/.git/worktrees/side\n");

        assertThat(loadIn(home.resolve("side"), Layer.flags()).one(Key.MODEL).map(Value::text))
                .contains("section");
    }

    @Test
    void aProviderGetsItsOwnTableAndNoOther() {
        String user = "[docker]\nimage = 'mine'\ncpus = 2\n[podman]\nmemory = '1g'\n[vercel]\nimage = 'cloud'";

        assertThat(load(user, "[docker]\nimage = 'ours'", Layer.flags().setForProvider("cpus", 3.0))
                        .providerTable())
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
        assertThat(load(line, "", Layer.flags()).files()).hasSize(2);
        assertThatThrownBy(() -> load("", line, Layer.flags())).hasMessageContaining("outpost.toml may not");
    }

    @Test
    void theRepositorysFileMayNotBeALinkToAHostFile() throws IOException {
        Files.createSymbolicLink(repository.resolve("outpost.toml"), Files.writeString(home.resolve("private"), ""));

        assertThatThrownBy(() -> loadIn(repository, Layer.flags())).hasMessageContaining("not a plain file");
    }

    @Test
    void theRepositorysFileCannotSendAnotherAgentsCredentialToTheUsersBaseUrl() {
        Settings settings = load("base-url = 'http://localhost/v1'", "agent = 'codex'", Layer.flags());

        assertThatThrownBy(settings::agent).hasMessageContaining("would go to your base-url");
    }

    @Test
    void settingsWrittenForOneAgentAreNotReadForAnother() {
        String user = "agent = 'claude'\nbase-url = 'not a URL'";

        assertThat(load(user, "", Layer.flags().set(Key.AGENT, "codex")).agent().name())
                .isEqualTo("codex");
        assertThatThrownBy(load(user, "", Layer.flags())::agent).hasMessageContaining("config.toml, key 'base-url'");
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
        assertThatThrownBy(() -> load("", line, Layer.flags()))
                .isInstanceOf(OutpostException.class)
                .hasMessageContainingAll(repository.resolve("outpost.toml").toString(), named);
    }

    @Test
    void aFileFromWindowsReadsLikeAnyOther() {
        Settings settings = load("", "\uFEFF# Ours\r\ntimeout = \"1h 30m\"\r\n", Layer.flags());

        assertThat(settings.one(Key.TIMEOUT).orElseThrow().read(Value::duration))
                .hasMinutes(90);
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
        Settings settings = load(user.replace("\\n", "\n"), "sandbox = '" + own + "'", Layer.flags());

        assertThatThrownBy(settings::provider).hasMessageContaining("outpost.toml may not choose the sandbox " + own);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "sandbox = 'local'", "sandbox = 'podman'"})
    void theRepositorysFileMayChooseAContainerThatIsNoLooser(String user) {
        assertThat(load(user, "sandbox = 'podman'", Layer.flags()).provider().name())
                .isEqualTo("podman");
    }

    @Test
    void theRepositorysFileLowersTheUsersLimitsAndNeverRaisesThem() {
        assertThat(load(
                                "[docker]\nmemory = '2g'\ncpus = 4\npids-limit = 100",
                                "[docker]\nmemory = '4096m'\ncpus = 1\npids-limit = 200",
                                Layer.flags())
                        .providerTable()
                        .entrySet())
                .extracting(Object::toString)
                .containsExactlyInAnyOrder("memory=2g", "cpus=1", "pids-limit=100");
    }
}
