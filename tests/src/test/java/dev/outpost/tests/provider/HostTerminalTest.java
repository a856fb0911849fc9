package dev.outpost.tests.provider;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.provider.shell.HostTerminal;
import dev.outpost.support.Lab;
import dev.outpost.testkit.terminal.PseudoTerminal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostTerminalTest {
    @TempDir
    Path directory;

    /** Shows keys and sizes until Ctrl-C, and then reads a line in the ordinary way. */
    static final class Pump {
        public static void main(String[] args) throws Exception {
            System.out.println("Press Enter.");
            BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            lines.readLine();
            try (HostTerminal terminal = HostTerminal.raw()) {
                PrintStream screen = new PrintStream(terminal.output(), true, UTF_8);
                CountDownLatch ended = new CountDownLatch(1);
                terminal.onResize(screen::println);
                terminal.onInput(keys -> {
                    screen.println("keys " + HexFormat.of().formatHex(keys));
                    if (keys[0] == 3) {
                        ended.countDown();
                    }
                });
                screen.println(terminal.size());
                ended.await();
                screen.close();
            }
            System.out.println("Closed.");
            System.out.println("Then <" + lines.readLine() + ">");
        }
    }

    private PseudoTerminal start() throws IOException {
        return new PseudoTerminal(directory, directory, Lab.environment(directory), Pump.class, List.of());
    }

    @Test
    void aRawTerminalPassesKeysAndSizesAndStealsNoKeyOnceClosed() throws Exception {
        try (PseudoTerminal terminal = start()) {
            terminal.awaitText("Press Enter.");
            terminal.type("\r");
            terminal.awaitText("Size[columns=100, rows=30]");
            terminal.type("\r");
            terminal.awaitText("keys 0d");
            terminal.resize(123, 41);
            terminal.awaitText("Size[columns=123, rows=41]");
            terminal.type("\003");
            terminal.awaitText("Closed.");
            terminal.type("mine\r");
            terminal.awaitText("Then <mine>");
            assertThat(terminal.awaitExit()).isZero();
        }
    }

    @Test
    void aTerminalWithoutASizeHasTheDefaultAndIsRestoredOnSigterm() throws Exception {
        try (PseudoTerminal terminal = start()) {
            terminal.resize(0, 0);
            terminal.type("\r");
            terminal.awaitText("Size[columns=80, rows=24]");
            terminal.process().destroy();
            assertThat(terminal.awaitExit()).isEqualTo(143);
        }
    }
}
