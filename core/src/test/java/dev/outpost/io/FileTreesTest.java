package dev.outpost.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class FileTreesTest {
    @Test
    @EnabledOnOs(OS.LINUX)
    void emptyingADirectoryFollowsNoLink(@TempDir Path directory) throws IOException {
        FileTrees.write(directory.resolve("outside/file"), "kept");
        FileTrees.write(directory.resolve("tree/a/b/file"), "gone");
        Files.createSymbolicLink(directory.resolve("tree/a/link"), directory.resolve("outside"));

        FileTrees.emptyWhileInUse(directory.resolve("tree"));

        assertThat(directory.resolve("tree")).isEmptyDirectory();
        assertThat(directory.resolve("outside/file")).hasContent("kept");
    }
}
