package dev.outpost.testkit;

import static dev.outpost.testkit.Execution.living;
import static dev.outpost.testkit.Execution.sh;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.provider.Capabilities;
import dev.outpost.provider.Lease;
import dev.outpost.provider.Locator;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.testkit.terminal.PseudoTerminal;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** The part of the contract about {@link Lease#attach}. Of a provider without a terminal, each test asks a refusal. */
abstract class TerminalContract extends FileContract {
    /** Like a full-screen program, it changes the terminal's settings and is slow to die. */
    private static final String STUBBORN = "stty raw -echo; trap '' TERM HUP; echo $$ >pid; echo ready; exec sleep 600";

    private final String secret = UUID.randomUUID().toString();

    private interface Scene {
        void play(PseudoTerminal terminal) throws Exception;
    }

    @Test
    final void aTerminalCarriesKeysSizesAndCtrlCAndReturnsTheStatus() throws Exception {
        String script = """
                test -t 0 && test -t 1 && test -t 2 || exit
                printf %s "$1$SECRET" >given
                echo "size $(stty size)."
                stty raw -echo; echo raw
                echo "keys$(dd bs=1 count=8 2>/dev/null | od -An -tx1)."
                stty sane
                until [ "$(stty size)" = '30 123' ]; do sleep 0.1; done
                echo wider
                until [ "$(stty size)" = '41 123' ]; do sleep 0.1; done
                trap 'stty -echo; exit 125' INT
                echo resized
                while :; do sleep 0.1; done
                """;
        attach(script, terminal -> {
            terminal.awaitText("size 30 100.");
            terminal.awaitText("raw");
            assertThat(terminal.process()
                            .descendants()
                            .map(child -> child.info().commandLine().orElse("")))
                    .noneMatch(line -> line.contains(secret));
            assertThat(sh(lease(), "! grep -ls -e \"$1\" \"$2\"/.[!.]*", secret, lease().directory()))
                    .isEmpty();
            // Ctrl-P and Ctrl-Q make an engine's client detach, and Enter, tilde and dot make ssh do so.
            terminal.type("\020\021\r~.\u00e9\004");
            terminal.awaitText("keys 10 11 0d 7e 2e c3 a9 04.");
            terminal.resize(123, 30);
            terminal.awaitText("wider");
            terminal.resize(123, 41);
            terminal.awaitText("resized");
            terminal.type("\003");
            terminal.awaitText("Ended with 125.");
            assertThat(terminal.awaitExit()).isZero();
            assertThat(download(lease(), lease().directory() + "/given"))
                    .asString(UTF_8)
                    .isEqualTo(AWKWARD + secret);
        });
    }

    @Test
    final void anInterruptEndsAnAttachedCommand() throws Exception {
        endStubborn(terminal -> {
            Files.createFile(scratch.resolve("interrupt"));
            terminal.awaitText("Ended with CANCELLED.");
        });
    }

    @Test
    final void killAllEndsAnAttachedCommand() throws Exception {
        endStubborn(terminal -> {
            Files.createFile(scratch.resolve("kill"));
            terminal.awaitText("Ended with 137.");
        });
    }

    @Test
    final void aJvmThatIsTerminatedEndsItsAttachedCommand() throws Exception {
        endStubborn(terminal -> terminal.process().destroy());
    }

    @Test
    final void aSandboxThatVanishesUnderATerminalIsReportedAsLost() throws Exception {
        SandboxSpec spec = spec(Duration.ofMinutes(10)).build();
        try {
            provider().acquire(host(), spec).detach();
            attach(spec.locator(), STUBBORN, terminal -> {
                terminal.awaitText("ready");
                providerWithoutSettings().remove(host(), spec.locator());
                terminal.awaitText("Ended with SANDBOX_LOST.");
                assertThat(terminal.awaitExit()).isZero();
            });
        } finally {
            providerWithoutSettings().remove(host(), spec.locator());
        }
    }

    private void endStubborn(Scene ending) throws Exception {
        attach(STUBBORN, terminal -> {
            terminal.awaitText("ready");
            List<String> pids =
                    sh(lease(), "cat \"$1/pid\"", lease().directory()).lines().toList();
            assertThat(living(lease(), pids)).hasSize(1);
            ending.play(terminal);
            terminal.awaitExit();
            assertThat(living(lease(), pids)).isEmpty();
        });
    }

    private void attach(String script, Scene scene) throws Exception {
        attach(locator(), script, scene);
    }

    private void attach(Locator locator, String script, Scene scene) throws Exception {
        Files.writeString(scratch.resolve("script"), script);
        Files.writeString(scratch.resolve("secret"), secret);
        List<String> arguments =
                new ArrayList<>(List.of(scratch.toString(), provider().name(), locator.name()));
        locator.details().forEach((name, value) -> arguments.addAll(List.of(name, value)));
        try (PseudoTerminal terminal =
                new PseudoTerminal(scratch, scratch, host().environment(), Attacher.class, arguments)) {
            if (provider().capabilities().has(Capabilities.Feature.TERMINAL)) {
                scene.play(terminal);
            } else {
                terminal.awaitText("Ended with UNSUPPORTED.");
            }
        }
    }
}
