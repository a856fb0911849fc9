package dev.outpost.tests.provider;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.Tail;
import dev.outpost.provider.Command;
import dev.outpost.provider.Lease;
import dev.outpost.provider.SandboxProcess;
import dev.outpost.provider.local.LocalSandboxProvider;
import dev.outpost.provider.sweep.Marks;
import dev.outpost.support.Await;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalProviderTest {
    @TempDir
    Path home;

    @Test
    void commandsDoNotInheritTheRepositoryOfAGitHook() throws Exception {
        Sandboxes sandboxes = new Sandboxes(home);
        sandboxes.environment.putAll(Map.of("GIT_DIR", "/a", "GIT_INDEX_FILE", "/b", "GIT_AUTHOR_NAME", "Kept"));
        try (Lease lease = sandboxes.acquire(LocalSandboxProvider.create())) {
            assertThat(Sandboxes.sh(lease, "env | grep ^GIT_")).isEqualTo("GIT_AUTHOR_NAME=Kept");
        }
    }

    @Test
    void closingEndsADaemonAndTheWatchdogAndKeepsTheHome() throws Exception {
        Sandboxes sandboxes = new Sandboxes(home);
        String mark = new Marks(sandboxes.name).commands();
        List<ProcessHandle> started = new ArrayList<>();
        try (Lease lease = sandboxes.acquire(LocalSandboxProvider.create())) {
            // Other tests have children in this JVM too.
            Await.until(
                    "the watchdog runs",
                    () -> started.addAll(ProcessHandle.current()
                            .children()
                            .filter(child ->
                                    child.info().commandLine().orElse("").contains(mark))
                            .toList()));
            String daemon = Sandboxes.sh(lease, "touch mine; sleep 600 >/dev/null 2>&1 & echo $!");
            started.add(ProcessHandle.of(Long.parseLong(daemon)).orElseThrow());
        }
        assertThat(started).hasSize(2);
        // A zombie has no command, and counts as alive until someone reaps it.
        Await.until(
                "both are gone",
                () -> started.stream()
                        .allMatch(process -> process.info().command().isEmpty()));
        assertThat(home.resolve("mine")).exists();
        assertThat(home.resolve("state/providers/local")).isEmptyDirectory();
    }

    /** A stand-in for macOS: no {@code /proc}, and a {@code ps} that shows no process's environment. */
    @Test
    void aSweepFindsAShellWhoseEnvironmentIsHidden() throws Exception {
        Sandboxes sandboxes = new Sandboxes(home);
        String onMacOs = Marks.SWEEP.replace("[ -r /proc/self/stat ]", "false").replace("ps -axEww", "ps -axww");
        try (Lease lease = sandboxes.acquire(LocalSandboxProvider.create())) {
            Tail output = new Tail();
            SandboxProcess script = lease.start(Command.shell("echo started; sleep 20"), output, output);
            Await.until("it runs", () -> output.text().contains("started"));

            sandboxes.run("sh", "-c", onMacOs, "sh", new Marks(sandboxes.name).commands());

            assertThat(script.waitFor()).isEqualTo(143);
        }
    }
}
