package dev.outpost.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BriefTest {
    private static final String AWKWARD = "{{X}} `id` \"a\" 'b' $(id) ${HOME} \\1 $0";

    @TempDir
    Path directory;

    @Test
    void withoutValuesNothingInABriefIsEvaluated() {
        assertThat(Brief.text(AWKWARD).with(Map.of()).content()).isEqualTo(AWKWARD);
    }

    @Test
    void aValueIsInsertedAsItIsAndNotSearchedInTurn() {
        assertThat(Brief.text("{{A}} and {{ X }}")
                        .with(Map.of("A", AWKWARD, "X", "x"))
                        .content())
                .isEqualTo(AWKWARD + " and x");
    }

    @Test
    void aBriefIsASlashCommandOnlyOnRequestAndStaysOneWithItsValues() {
        Brief text = Brief.text("\n/fix {{N}}\n");
        Brief command = text.asSlashCommand().with(Map.of("N", "12"));

        assertThat(text.isSlashCommand()).isFalse();
        assertThat(command.isSlashCommand()).isTrue();
        assertThat(command.content()).isEqualTo("/fix 12");
    }

    @ParameterizedTest
    @ValueSource(strings = {"fix 12", "/", "/ fix"})
    void aSlashCommandNeedsASlashAndAName(String text) {
        assertThatThrownBy(() -> Brief.text(text).asSlashCommand()).hasMessageContaining("leave out asSlashCommand()");
    }

    @Test
    void aNameWithoutAValueIsAnErrorOnceAnyValueIsGiven() {
        assertThatThrownBy(() -> Brief.text("{{A}} {{B}}").with(Map.of("A", "a")))
                .hasMessageContainingAll("{{B}}", "Brief.with(...)");
    }

    @Test
    void aFileLosesOnlyItsByteOrderMark() throws IOException {
        String text = "café 日本\r\n".repeat(400_000);

        assertThat(Brief.file(Files.writeString(directory.resolve("b.md"), "\uFEFF" + text))
                        .content())
                .isEqualTo(text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE"})
    void utf16WithAByteOrderMarkIsReadFromAFileOrAStreamUnlessItIsCutShort(String encoding) throws IOException {
        String text = "café 日本 😀\r\n";
        byte[] bytes = ("\uFEFF" + text).getBytes(encoding);

        assertThat(Brief.file(Files.write(directory.resolve("b.md"), bytes)).content())
                .isEqualTo(text);
        assertThat(Brief.read(new ByteArrayInputStream(bytes)).content()).isEqualTo(text);
        assertThatThrownBy(() -> Brief.read(new ByteArrayInputStream(bytes, 0, bytes.length - 1)))
                .hasMessageContaining("not UTF-8");
    }

    @Test
    void anEmptyOrMissingBriefOrUtf16WithoutItsMarkIsRefusedWithItsCause() throws IOException {
        Path wide =
                Files.writeString(directory.resolve("wide.md"), "Fix it", java.nio.charset.StandardCharsets.UTF_16LE);

        assertThatThrownBy(() -> Brief.text(" \n")).hasMessageContaining("empty");
        assertThatThrownBy(() -> Brief.file(directory.resolve("none"))).hasMessageContaining("does not exist");
        assertThatThrownBy(() -> Brief.file(wide)).hasMessageContaining("not UTF-8");
    }

    @Test
    void anEndlessBriefIsRefusedAtTheLimit() {
        assertThatThrownBy(() -> Brief.file(Path.of("/dev/zero"))).hasMessageContaining("larger than 32 MB");
    }
}
