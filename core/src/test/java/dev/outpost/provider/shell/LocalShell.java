package dev.outpost.provider.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.provider.Command;
import dev.outpost.provider.SandboxProcess;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** A lease whose transport is this machine's {@code sh}. It keeps every client that it starts, for a test to count or signal. */
final class LocalShell extends ShellLease {
    private static final Map<String, String> ENVIRONMENT = Map.of("PATH", "/usr/bin:/bin");

    final List<Process> clients = new CopyOnWriteArrayList<>();

    /** Shell text that runs before the lease's script, to make the transport misbehave. */
    volatile String prelude = "";

    private final boolean reuse;

    LocalShell(Path home, boolean reuse) {
        super("test-" + token(), home.toString(), home.toString());
        this.reuse = reuse;
    }

    @Override
    protected Process connect(String script) throws IOException {
        Process client = HostProgram.of(ENVIRONMENT, List.of("/bin/sh", "-c", prelude + script))
                .start();
        clients.add(client);
        return client;
    }

    @Override
    protected boolean reusesConnections() {
        return reuse;
    }

    @Override
    protected void remove() {
        clients.stream().filter(Process::isAlive).forEach(client -> signal("KILL", client));
    }

    /** Signals a client and all that it started, at once. */
    static void signal(String signal, Process client) {
        HostProgram.of(ENVIRONMENT, List.of("/bin/sh", "-c", "kill -s " + signal + " -- -" + client.pid()))
                .run(new byte[0], Duration.ofSeconds(30));
    }

    Started start(Command command) {
        Output out = new Output();
        Output err = new Output();
        return new Started(start(command, out, err), out, err);
    }

    /** Runs a command that must succeed, and returns its output. */
    String output(Command command) throws InterruptedException {
        Started started = start(command);
        assertThat(started.process().waitFor()).as(started.err().text()).isZero();
        return started.out().text();
    }

    record Started(SandboxProcess process, Output out, Output err) {
        /** Sends all of the input, and waits for the status. */
        int finish(byte[] input) throws IOException, InterruptedException {
            try (OutputStream stdin = process.stdin()) {
                stdin.write(input);
            }
            return process.waitFor();
        }
    }

    static final class Output extends ByteArrayOutputStream {
        @Override
        public synchronized void flush() {
            notifyAll();
        }

        String text() {
            return toString(UTF_8);
        }

        /** Waits for the first whole line. */
        synchronized String firstLine() throws InterruptedException {
            long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
            while (!text().contains("\n")) {
                long left = deadline - System.nanoTime();
                assertThat(left).as("the time left to print a line").isPositive();
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
            return text().substring(0, text().indexOf('\n'));
        }
    }
}
