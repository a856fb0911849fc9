package dev.outpost.provider.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outpost.provider.Command;
import dev.outpost.provider.shell.LocalShell.Started;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When a connection serves another command, and that nothing of one command reaches the next. */
@EnabledOnOs(OS.LINUX)
@Timeout(60)
class ConnectionReuseTest {
    private final Path home;
    private final LocalShell shell;

    ConnectionReuseTest(@TempDir Path home) {
        this.home = home;
        shell = new LocalShell(home, true);
    }

    @AfterEach
    void close() {
        shell.close();
    }

    @Test
    void commandsThatFollowEachOtherShareAConnectionButNoVariables() throws Exception {
        shell.output(Command.of("true").with(Map.of("FIRST", "1")).in("/"));
        assertThat(shell.start(Command.of("false")).process().waitFor()).isOne();

        List<String> variables = shell.output(Command.of("env")).lines().toList();

        assertThat(shell.clients).hasSize(1);
        assertThat(variables).doesNotContain("FIRST=1").contains("PWD=" + home);
        assertThat(variables)
                .filteredOn(line -> line.startsWith("OUTPOST_MARK_"))
                .hasSize(1);
    }

    @Test
    void commandsAtTheSameTimeHaveAConnectionEachAndTwoAreKept() throws Exception {
        List<Started> cats = new ArrayList<>();
        for (int count = 0; count < 3; count++) {
            cats.add(shell.start(Command.of("cat")));
        }
        for (Started cat : cats) {
            assertThat(cat.finish(new byte[0])).isZero();
        }

        CompletableFuture.anyOf(shell.clients.stream().map(Process::onExit).toArray(CompletableFuture<?>[]::new))
                .get();
        shell.output(Command.of("true"));
        assertThat(shell.clients).hasSize(3).filteredOn(Process::isAlive).hasSize(2);
    }

    @Test
    void inputThatFitsTheFramesKeepsTheConnectionAndMoreUsesItUp() throws Exception {
        shell.start(Command.of("cat")).finish(new byte[11_999]);
        shell.start(Command.of("cat")).finish(new byte[12_000]);
        assertThat(shell.clients).hasSize(1);

        shell.clients.get(0).waitFor();
        assertNextCommandWorks();
        assertThat(shell.clients).hasSize(2);
    }

    @Test
    void inputThatWasNotReadIsNeitherRunNorGivenToTheNextCommand() throws Exception {
        Started first = shell.start(Command.shell("until [ -e go ]; do :; done"));
        for (int count = 0; count < 500; count++) {
            first.process().stdin().write("touch ~/ran\n".getBytes(UTF_8));
        }
        Files.createFile(home.resolve("go"));
        assertThat(first.process().waitFor()).isZero();

        assertNextCommandWorks();
        assertThat(home.resolve("ran")).doesNotExist();
        assertThat(shell.clients).hasSize(1);
    }

    @Test
    void aCommandThatHasEndedCannotWriteToOrCloseOrKillTheNext() throws Exception {
        Started first = shell.start(Command.of("true"));
        first.process().waitFor();
        Started next = shell.start(Command.of("cat"));
        assertThat(shell.clients).hasSize(1);

        assertThatThrownBy(() -> first.process().stdin().write('x')).isInstanceOf(IOException.class);
        first.process().stdin().close();
        first.process().kill();

        assertThat(next.finish("own".getBytes(UTF_8))).isZero();
        assertThat(next.out().text()).isEqualTo("own");
    }

    @ParameterizedTest
    @ValueSource(strings = {"KILL", "TERM", "STOP"})
    void anIdleShellThatWasEndedOrStoppedGetsNoCommand(String signal) throws Exception {
        shell.output(Command.of("true"));

        LocalShell.signal(signal, shell.clients.get(0));

        assertNextCommandWorks();
        assertThat(shell.clients).hasSize(2);
    }

    /** The three leave a process that holds the output, one that does not, and one in a session of its own. */
    @ParameterizedTest
    @ValueSource(strings = {"sleep 60", "sleep 60 >/dev/null 2>&1", "setsid sleep 60 >/dev/null 2>&1"})
    void aProcessThatWasLeftBehindEndsWithItsOwnCommandAndNotWithTheNext(String leftover) throws Exception {
        Started first = shell.start(Command.shell(leftover + " & echo $!"));
        assertThat(first.process().waitFor()).isZero();
        String pid = first.out().firstLine();

        shell.start(Command.of("cat")).process().kill();
        assertThat(isRunning(pid)).isTrue();

        first.process().kill();
        assertThat(isRunning(pid)).isFalse();
    }

    @Test
    void aChildThatWritesLateDoesNotReachTheNextCommandsOutput() throws Exception {
        shell.output(Command.shell("mkfifo go done; { read -r _ <go; echo late; echo >done; } &"));

        assertThat(shell.output(Command.shell("echo >go; read -r _ <done; echo own")))
                .isEqualTo("own\n");
    }

    @Test
    void killingEverythingLeavesTheLeaseUsable() throws Exception {
        Started running = shell.start(Command.of("sleep", "600"));
        shell.output(Command.of("true"));

        shell.killAll();

        assertThat(running.process().waitFor()).isGreaterThan(128);
        assertNextCommandWorks();
    }

    @Test
    void detachingEndsAnIdleConnection() throws Exception {
        shell.output(Command.of("true"));

        shell.detach();

        shell.clients.get(0).waitFor();
    }

    private void assertNextCommandWorks() throws Exception {
        Started cat = shell.start(Command.of("cat"));
        assertThat(cat.finish("own".getBytes(UTF_8))).isZero();
        assertThat(cat.out().text()).isEqualTo("own");
    }

    /** A zombie does not count: where the first process reaps no orphans, it stays for good. */
    private static boolean isRunning(String pid) {
        try {
            return !Files.readString(Path.of("/proc", pid, "stat")).contains(") Z ");
        } catch (IOException gone) {
            return false;
        }
    }
}
