package dev.outpost.document;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EnvFileTest {
    @TempDir
    Path directory;

    private Map<String, String> read(String text) throws IOException {
        return EnvFile.read(Files.writeString(directory.resolve(".env"), text));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void valuesAreExactWhateverTheLineEndsAndAfterAByteOrderMark(String end) throws IOException {
        String text = """
                export PLAIN=one
                # a comment

                  SPACED = two words  # another
                URL=https://example.com/?a=b#part
                SINGLE='$HOME \\n # "as is"'
                DOUBLE="tab\\there \\"quoted\\" $(id)"
                EMPTY=
                KEY="-----BEGIN-----
                abc==
                -----END-----"
                LAST=café""";

        assertThat(read("\uFEFF" + text.replace("\n", end)))
                .isEqualTo(Map.of(
                        "PLAIN", "one",
                        "SPACED", "two words",
                        "URL", "https://example.com/?a=b#part",
                        "SINGLE", "$HOME \\n # \"as is\"",
                        "DOUBLE", "tab\there \"quoted\" $(id)",
                        "EMPTY", "",
                        "KEY", "-----BEGIN-----\nabc==\n-----END-----",
                        "LAST", "café"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"hunter2", "B: hunter2", "B=\"hunter2", "B='hunter2' more", "B=“hunter2”", "1B=hunter2"})
    void aMistakeGivesItsLineAndNeverTheSecret(String line) {
        assertThatThrownBy(() -> read("A=1\n\n" + line + "\n"))
                .isInstanceOf(OutpostException.class)
                .hasMessageContaining("line 3")
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            pg://${HOST}:5432/$HOST.x | pg://db:5432/db.x
            "$HOST\\t${HOST}_1" # $NO | `db\tdb_1`
            $HOST # $NO               | db
            '${HOST} $NO $$'          | ${HOST} $NO $$
            $LITERAL                  | $HOST
            $$HOST$$$HOST             | $HOST$db
            "\\$HOST $\\$HOST \\\\$HOST" | $HOST $$HOST \\db
            C:\\new\\$HOST            | C:\\new\\db
            $5 $(id) {a} 5$           | $5 $(id) {a} 5$
            ${HOST:-x} ${EMPTY:-x}    | db x
            ${HOST-x}.${EMPTY-x}.     | db..
            ${HOST:+x}.${EMPTY:+x}.   | x..
            ${HOST+x} ${EMPTY+x}      | x x
            ${HOST:?x}.${EMPTY?x}.    | db..
            ${EMPTY:-${HOST}:1}}      | db:1}
            $RESULT:more              | before:more
            """)
    void earlierLinesAreExpandedAsComposeDoesIt(String written, String value) throws IOException {
        assertThat(read("HOST=old\nHOST=db\nEMPTY=\nLITERAL='$HOST'\nRESULT=before\nRESULT=" + written + "\nHOST=new"))
                .containsEntry("RESULT", value);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "pa$hunter2",
                "\"${hunter2}\"",
                "hunter2$PATH",
                "hunter2$LATER",
                "hunter2$B",
                "${UNSET:-hunter2}",
                "${EMPTY:?hunter2}",
                "${EMPTY:-hunter2",
                "${EMPTY/hunter2}",
                "hunter2${}"
            })
    void anyOtherReferenceIsRefusedByItsLineAndNeverShown(String value) {
        assertThatThrownBy(() -> read("EMPTY=\n\nB=" + value + "\nLATER=}"))
                .isInstanceOf(OutpostException.class)
                .hasMessageContaining("line 3")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aReferenceInAValueOfSeveralLinesIsRefusedByItsOwnLine() {
        assertThatThrownBy(() -> read("A=\"one\ntwo\n$THREE\"")).hasMessageContaining("line 3");
    }

    @Test
    void referencesThatGrowOrNestWithoutBoundAreRefused() {
        assertThatThrownBy(() -> read("A=x\n" + "A=$A$A\n".repeat(40))).hasMessageContaining("1 MB");
        assertThatThrownBy(() -> read("A=\nB=" + "${A:-".repeat(100_000))).hasMessageContaining("line 2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hunter2", "export hunter2 # mine\nB=1"})
    void aNameAloneIsPointedToTheOptionThatPassesAVariableOn(String line) {
        assertThatThrownBy(() -> read("A=1\n" + line))
                .hasMessageContainingAll("line 2", "env(\"NAME\")")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aFileThatPowerShellSavedIsRead() throws IOException {
        Path file = Files.writeString(directory.resolve(".env"), "\uFEFFA=café\r\nB=$A\r\n", UTF_16LE);

        assertThat(EnvFile.read(file)).isEqualTo(Map.of("A", "café", "B", "café"));
    }

    @Test
    void aPastedNoBreakSpaceAroundAValueIsDroppedLikeAnyOtherSpace() throws IOException {
        assertThat(read("A=\u00a0one two\u00a0\nB=three\u00a0 # note")).isEqualTo(Map.of("A", "one two", "B", "three"));
    }

    @Test
    void aFileInAnotherEncodingIsRefusedByName() throws IOException {
        Path file = Files.write(directory.resolve(".env"), "A=café".getBytes(ISO_8859_1));

        assertThatThrownBy(() -> EnvFile.read(file)).hasMessageContaining(file + " is not UTF-8");
    }
}
