package dev.outpost.provider.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outpost.provider.Command;
import dev.outpost.provider.shell.LocalShell.Started;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds for a command whether or not its connection is kept for the next one. */
@EnabledOnOs(OS.LINUX)
@Timeout(60)
@ParameterizedClass(name = "reuse: {0}")
@ValueSource(booleans = {false, true})
class ShellCommandsTest {
    private static final List<String> ODD_WORDS = List.of(
            "",
            " ",
            "-n",
            "a'b\"c",
            "$HOME `id` $(id)",
            "back\\slash\\",
            "one\ntwo\n",
            "\r\t\036",
            "*",
            "%s",
            "é🙂",
            "$outpost_newline");

    private final Path home;
    private final LocalShell shell;

    ShellCommandsTest(boolean reuse, @TempDir Path home) {
        this.home = home;
        shell = new LocalShell(home, reuse);
    }

    @AfterEach
    void close() {
        shell.close();
    }

    @Test
    void everyExitStatusArrivesWithExactlyTheCommandsOutput() throws Exception {
        for (int status : List.of(0, 1, 42, 127, 137, 255)) {
            Started started = shell.start(Command.shell("printf out; printf err >&2; exit " + status));

            assertThat(started.process().waitFor()).isEqualTo(status);
            assertThat(started.out().text()).isEqualTo("out");
            assertThat(started.err().text()).isEqualTo("err");
        }
    }

    @Test
    void aSignalIsAStatusAndAddsNoOutput() throws Exception {
        Started started = shell.start(Command.shell("kill -s KILL $$"));

        assertThat(started.process().waitFor()).isEqualTo(137);
        assertThat(started.err().text()).isEmpty();
    }

    @Test
    void aMissingProgramOrDirectoryFailsTheCommandAndSaysWhich() throws Exception {
        Started program = shell.start(Command.of("no-such-program"));
        assertThat(program.process().waitFor()).isEqualTo(127);
        assertThat(program.err().text()).contains("no-such-program");

        Started directory = shell.start(Command.of("true").in("no-such-directory"));
        assertThat(directory.process().waitFor()).isNotZero();
        assertThat(directory.err().text()).contains("no-such-directory");
    }

    @Test
    void oddArgumentsArriveUnchanged() throws Exception {
        assertThat(shell.output(Command.shell("printf '%s|' \"$@\"", ODD_WORDS.toArray(String[]::new))))
                .isEqualTo(String.join("|", ODD_WORDS) + "|");
    }

    @Test
    void oddValuesOfVariablesArriveUnchanged() throws Exception {
        for (String value : ODD_WORDS) {
            assertThat(shell.output(Command.of("printenv", "ODD").with(Map.of("ODD", value))))
                    .isEqualTo(value + "\n");
        }
    }

    @Test
    void aCommandMaySetTheVariablesThatTheLauncherUses() throws Exception {
        for (String name : List.of("PATH", "HOME", "CDPATH", "outpost_newline", "outpost_line", "outpost_frame")) {
            Command command = Command.of("/bin/sh", "-c", "printf '%s\n' \"$" + name + "\"");

            assertThat(shell.output(command.with(Map.of(name, "/odd"))))
                    .as(name)
                    .isEqualTo("/odd\n");
        }
    }

    @Test
    void anOddDirectoryIsEntered() throws Exception {
        Path directory = Files.createDirectory(home.resolve("-a 'b'\n$c"));

        assertThat(shell.output(Command.of("pwd", "-P").in("-a 'b'\n$c"))).isEqualTo(directory.toRealPath() + "\n");
    }

    @Test
    void theLongestArgumentArrivesAndALongerOneIsRefusedBeforeConnecting() throws Exception {
        String longest = "x".repeat(130_000);

        assertThatThrownBy(() -> shell.start(Command.of("echo", longest + "x")))
                .isInstanceOfSatisfying(
                        OutpostException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.INVALID_INPUT));
        assertThat(shell.clients).isEmpty();
        assertThat(shell.output(Command.of("printf", "%s", longest))).isEqualTo(longest);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 256, 11_999, 12_000, 300_000})
    void inputOfAnySizeArrivesUnchanged(int size) throws Exception {
        byte[] input = everyByte(size);
        Started cat = shell.start(Command.of("cat"));

        assertThat(cat.finish(input)).isZero();
        assertThat(cat.out().toByteArray()).isEqualTo(input);
    }

    @Test
    void inputThatOutgrowsItsFramesStaysInOrder() throws Exception {
        byte[] input = everyByte(20_000);
        Started cat = shell.start(Command.of("cat"));
        for (int at = 0; at < input.length; at += 1000) {
            cat.process().stdin().write(input, at, 1000);
        }

        assertThat(cat.finish(new byte[0])).isZero();
        assertThat(cat.out().toByteArray()).isEqualTo(input);
    }

    @Test
    void flushedInputArrivesWhileTheCommandRuns() throws Exception {
        Started cat = shell.start(Command.of("cat"));
        cat.process().stdin().write("first\n".getBytes(UTF_8));
        cat.process().stdin().flush();

        assertThat(cat.out().firstLine()).isEqualTo("first");
        assertThat(cat.finish(new byte[0])).isZero();
    }

    @Test
    void aWriterIsReleasedWhenTheCommandEndsWithoutReading() throws Exception {
        Started started = shell.start(Command.shell("exit 3"));

        assertThatThrownBy(() -> started.finish(new byte[4_000_000])).isInstanceOf(IOException.class);
        assertThat(started.process().waitFor()).isEqualTo(3);
        assertThat(shell.output(Command.of("echo", "next"))).isEqualTo("next\n");
    }

    @Test
    void aMarkerWithAnotherTokenIsOrdinaryOutput() throws Exception {
        String marker = "\036" + ShellLease.token() + "  0";
        Started started = shell.start(Command.shell("printf %s \"$1\"; printf %s \"$1\" >&2; exit 3", marker));

        assertThat(started.process().waitFor()).isEqualTo(3);
        assertThat(started.out().text()).isEqualTo(marker);
        assertThat(started.err().text()).isEqualTo(marker);
    }

    /** A command can read its token from its parent's command line. */
    @Test
    void aFailureIsNotHiddenByAForgedMarkerOnOneStream() {
        Started started = shell.start(Command.shell(
                "printf '\\036%s  0' \"$(tr '\\0' '\\n' </proc/$PPID/cmdline | grep -x '[0-9a-f]\\{32\\}')\"; exit 3"));

        assertLost(started, "cut before the command ended");
    }

    @Test
    void whatTheTransportPrintsFirstIsNotOutput() throws Exception {
        shell.prelude = "echo banner; echo warning >&2; ";
        Started started = shell.start(Command.of("echo", "mine"));

        assertThat(started.process().waitFor()).isZero();
        assertThat(started.out().text()).isEqualTo("mine\n");
        assertThat(started.err().text()).isEmpty();
    }

    @Test
    void aTransportThatEndsWithoutRunningTheCommandIsALossEvenWithStatusZero() {
        shell.prelude = "echo no route >&2; exit 0; ";

        assertLost(shell.start(Command.of("true")), "no route");
    }

    @Test
    void aCutStreamIsALossThatKeepsTheOutputAndSparesTheNextCommand() throws Exception {
        Started started = shell.start(Command.shell("echo before; exec cat"));
        started.out().firstLine();

        LocalShell.signal("KILL", shell.clients.get(0));

        assertLost(started, "cut before the command ended");
        assertThat(started.out().text()).isEqualTo("before\n");
        assertThat(shell.output(Command.of("echo", "next"))).isEqualTo("next\n");
    }

    @Test
    void aCommandThatKillsTheShellAboveItIsALossAndSparesTheNextCommand() throws Exception {
        assertLost(shell.start(Command.shell("kill -s KILL $PPID")), "cut before the command ended");

        assertThat(shell.output(Command.of("echo", "next"))).isEqualTo("next\n");
    }

    /** With a stack this small, Linux takes 128 KiB of arguments in all. */
    @Test
    void aCommandThatIsTooLargeToStartIsALossThatSaysWhy() {
        shell.prelude = "ulimit -s 512; ";

        assertLost(shell.start(Command.shell("true", "x".repeat(70_000), "x".repeat(70_000))), "too long");
    }

    @Test
    void aSinkThatFailsEndsTheWaitWhileTheCommandStillRuns() throws Exception {
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();

        assertThatThrownBy(shell.start(Command.shell("echo out; exec cat"), closed, closed)::waitFor)
                .isInstanceOf(UncheckedIOException.class);
    }

    @Test
    void killingOneCommandSparesAnother() throws Exception {
        Started killed = shell.start(Command.of("sleep", "600"));
        Started spared = shell.start(Command.of("cat"));

        killed.process().kill();

        assertThat(killed.process().waitFor()).isGreaterThan(128);
        assertThat(spared.finish("alive".getBytes(UTF_8))).isZero();
        assertThat(spared.out().text()).isEqualTo("alive");
    }

    @Test
    void closingTheLeaseEndsAWaitAndRefusesNewCommands() {
        Started started = shell.start(Command.of("cat"));

        shell.close();

        assertLost(started, "was closed");
        assertThatThrownBy(() -> shell.start(Command.of("true"))).hasMessageContaining("was closed");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 100_000})
    void aFileMakesTheRoundTrip(int size) {
        ByteArrayOutputStream copy = new ByteArrayOutputStream();

        shell.upload(new ByteArrayInputStream(everyByte(size)), "new/a file");
        shell.download("new/a file", copy);

        assertThat(copy.toByteArray()).isEqualTo(everyByte(size));
    }

    private static void assertLost(Started started, String message) {
        assertThatThrownBy(started.process()::waitFor)
                .hasMessageContaining(message)
                .isInstanceOfSatisfying(
                        OutpostException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.SANDBOX_LOST));
    }

    private static byte[] everyByte(int size) {
        byte[] bytes = new byte[size];
        for (int at = 0; at < size; at++) {
            bytes[at] = (byte) at;
        }
        return bytes;
    }
}
