package dev.outpost.testkit;

import static dev.outpost.testkit.terminal.Waiting.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.provider.Command;
import dev.outpost.provider.Lease;
import dev.outpost.provider.SandboxProcess;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;

/** A command in a sandbox, with all that it has written. */
final class Execution {
    final ByteArrayOutputStream out = new ByteArrayOutputStream();
    final ByteArrayOutputStream err = new ByteArrayOutputStream();
    final SandboxProcess process;

    Execution(Lease lease, Command command) {
        process = lease.start(command, out, err);
    }

    /** The output of a script that must succeed. */
    static String sh(Lease lease, String script, String... arguments) throws Exception {
        return new Execution(lease, Command.shell(script, arguments)).output();
    }

    /** Those of the processes that still run. A zombie does not. */
    static List<String> living(Lease lease, List<String> pids) throws Exception {
        // A zombie that is reaped after the first look has no state to read.
        String script = """
                for pid; do
                  if kill -0 "$pid" && ! grep -q ') Z ' "/proc/$pid/stat" && kill -0 "$pid"; then echo "$pid"; fi
                done 2>/dev/null
                """;
        return sh(lease, script, pids.toArray(String[]::new)).lines().toList();
    }

    Execution send(byte[] input) throws IOException {
        process.stdin().write(input);
        process.stdin().flush();
        return this;
    }

    int status() throws Exception {
        try {
            process.stdin().close();
        } catch (IOException e) {
            // The command has ended already.
        }
        return process.waitFor();
    }

    String output() throws Exception {
        int status = status();
        assertThat(status).as("status, with stderr: %s", err.toString(UTF_8)).isZero();
        return out.toString(UTF_8);
    }

    List<String> awaitLines(int count) throws Exception {
        await(
                count + " lines are printed",
                () -> out.toString(UTF_8).chars().filter(c -> c == '\n').count() >= count);
        return out.toString(UTF_8).lines().toList();
    }
}
