package dev.outpost.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.FileTrees;
import dev.outpost.support.Cli;
import dev.outpost.support.Lab;
import dev.outpost.support.Scratch;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class IsolatedRunTest {
    private Scratch scratch;

    @BeforeEach
    void machine(@TempDir Path directory) {
        scratch = new Scratch(directory);
    }

    private JsonNode isolated(String... flags) {
        Stream<String> run = Stream.of("run", "--isolated", "--image", Lab.image(), "--json");
        return new Cli(scratch)
                .run(Stream.concat(run, Stream.of(flags)).toArray(String[]::new))
                .expect(0)
                .json();
    }

    @Tag("engine")
    @ParameterizedTest
    @ValueSource(strings = {"docker", "podman"})
    void aShallowUploadWithPendingFilesComesBackAsAMerge(String engine) {
        scratch.sh("git commit -q --allow-empty -m second; git commit -q --allow-empty -m third; echo mine > pending");
        String script = "git rev-list --count HEAD; cat pending; echo four >> README.md; git commit -qm four README.md";

        JsonNode run = isolated("--sandbox", engine, "--depth", "2", "--include-uncommitted", "--command", script);

        assertThat(run.path("text").asString().strip()).isEqualTo("2\nmine");
        assertThat(run.path("integratedInto").asString()).isEqualTo("main");
        assertThat(scratch.sh("git rev-list --count main; git status --short")).isEqualTo("4\n?? pending");
    }

    @Tag("engine")
    @Test
    void theUsersSettingsApplyUnlessAFlagSaysOtherwise() {
        FileTrees.write(scratch.home().resolve(".config/outpost/config.toml"), "depth = 1\ninclude-uncommitted = true");
        scratch.sh("git commit -q --allow-empty -m second; echo mine > pending");

        JsonNode run = isolated("--no-include-uncommitted", "--command", "git rev-list --count HEAD; ls");

        assertThat(run.path("text").asString().strip()).isEqualTo("1\nREADME.md");
    }

    @Test
    void bootstrapIsOnUnlessAFlagOrASettingTurnsItOff() {
        assertThat(bootstraps()).isTrue();
        assertThat(bootstraps("--no-bootstrap")).isFalse();

        FileTrees.write(scratch.home().resolve(".config/outpost/config.toml"), "bootstrap = false");

        assertThat(bootstraps()).isFalse();
        assertThat(bootstraps("--bootstrap")).isTrue();
    }

    private boolean bootstraps(String... flags) {
        String[] command =
                Stream.concat(Stream.of("run", "--print-job"), Stream.of(flags)).toArray(String[]::new);
        return new Cli(scratch).run(command).expect(0).json().path("bootstrap").asBoolean(true);
    }
}
