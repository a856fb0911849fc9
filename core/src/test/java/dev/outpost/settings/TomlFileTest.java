package dev.outpost.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TomlFileTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aFileSavedOnWindowsGivesTheSameScripts(Charset encoding) throws IOException {
        String text = """
                verify = \"""
                set -e
                test -e café
                \"""
                setup = ['''
                one
                two''', "asked for\\r\\n"]
                """;
        Path file =
                Files.writeString(directory.resolve("outpost.toml"), "\uFEFF" + text.replace("\n", "\r\n"), encoding);

        assertThat(TomlFile.read(file))
                .isEqualTo(Map.of("verify", "set -e\ntest -e café\n", "setup", List.of("one\ntwo", "asked for\r\n")));
    }
}
