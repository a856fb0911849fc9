package dev.outpost.provider.bubblewrap;

import dev.outpost.io.HostFailures;
import dev.outpost.io.Threads;
import dev.outpost.provider.shell.HostTerminal;
import dev.outpost.provider.shell.ShellLease;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedByInterruptException;
import java.util.Optional;
import java.util.function.Consumer;

/** Reaches a sandbox through the socket of its first process. */
final class BubblewrapLease extends ShellLease {
    private final Supervisor supervisor;

    BubblewrapLease(Supervisor supervisor) {
        super(supervisor.name(), Layout.HOME, Layout.DIRECTORY);
        this.supervisor = supervisor;
    }

    @Override
    protected Process connect(String script) throws IOException {
        return open(script, false);
    }

    private SocketProcess open(String script, boolean onTerminal) throws IOException {
        return new SocketProcess(
                supervisor
                        .whileRunning()
                        .orElseThrow(() -> new IOException("It is not running."))
                        .resolve("socket"),
                script,
                onTerminal);
    }

    @Override
    protected void connectTerminal(String script) throws IOException {
        try (HostTerminal terminal = HostTerminal.raw()) {
            SocketProcess process = open(script, true);
            try {
                Consumer<HostTerminal.Size> resize = size -> send(
                        process.writerTo(2),
                        ByteBuffer.allocate(8)
                                .order(ByteOrder.nativeOrder())
                                .putShort((short) size.rows())
                                .putShort((short) size.columns())
                                .array());
                resize.accept(terminal.size());
                terminal.onResize(resize);
                terminal.onInput(keys -> send(process.getOutputStream(), keys));
                process.getInputStream().transferTo(terminal.output());
            } catch (ClosedByInterruptException e) {
                throw Threads.interrupted();
            } finally {
                process.destroy();
            }
        }
    }

    private static void send(OutputStream stream, byte[] bytes) {
        try {
            stream.write(bytes);
        } catch (IOException e) {
            // The command has ended.
        }
    }

    @Override
    protected boolean reusesConnections() {
        return true;
    }

    @Override
    protected void remove() {
        HostFailures.run(supervisor::remove);
    }

    @Override
    protected Optional<OutpostException> whyStopped() {
        if (supervisor.hasExpired()) {
            return lost("stopped at the end of its lifetime.", "Allow more time with ‹--timeout›.");
        }
        return supervisor.whileRunning().isPresent() ? Optional.empty() : lost("was ended.", "Run the job again.");
    }

    private Optional<OutpostException> lost(String what, String remedy) {
        return Optional.of(
                new OutpostException(ErrorCode.SANDBOX_LOST, "The sandbox " + supervisor.name() + " " + what, remedy));
    }
}
