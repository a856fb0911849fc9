package dev.outpost.provider.shell;

import dev.outpost.io.Scripts;
import dev.outpost.io.Tail;
import dev.outpost.io.Threads;
import dev.outpost.io.Tty;
import dev.outpost.provider.Command;
import dev.outpost.result.OutpostException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** One command on this process's terminal, and the transport's client that carries it there. */
final class TerminalProcess {
    private static final String TAKE_STATUS = Scripts.load(TerminalProcess.class, "take-status.sh");
    private static final Duration TIME_TO_LEAVE = Duration.ofSeconds(2);
    private static final Duration TIME_TO_END = Duration.ofSeconds(45);

    private final ShellLease lease;
    private final String mark;
    private final String launchFile;
    private final String statusFile;
    private final CompletableFuture<Boolean> killed = new CompletableFuture<>();
    private final CompletableFuture<Boolean> disconnected = new CompletableFuture<>();
    private final CompletableFuture<Boolean> over = new CompletableFuture<>();

    TerminalProcess(ShellLease lease, String token, String mark) {
        this.lease = lease;
        this.mark = mark;
        launchFile = lease.directory() + "/.terminal-" + token;
        statusFile = launchFile + ".status";
    }

    /** Returns the exit status, once all that the command started is gone and the terminal is as it was. */
    int run(List<String> argv, String directory, Map<String, String> variables) {
        try (Tty tty = Tty.save()) {
            byte[] launch = LaunchLine.file(argv, directory, variables, statusFile, Tty.size());
            // A client that outlived the JVM would keep the terminal raw, and go on reading it.
            Runnable forgetHook = Threads.atExit(() -> {
                expectKill();
                ShellProcess.await(over, TIME_TO_END);
            });
            try {
                lease.upload(new ByteArrayInputStream(launch), launchFile);
                return supervise(tty);
            } finally {
                forgetHook.run();
            }
        } finally {
            over.complete(true);
        }
    }

    /** Makes {@link #run} end the command and return. */
    void expectKill() {
        killed.complete(true);
    }

    private int supervise(Tty tty) {
        Thread client = Threads.start("terminal", this::connect);
        boolean interrupted = false;
        try {
            CompletableFuture.anyOf(disconnected, killed).get();
        } catch (InterruptedException e) {
            interrupted = true;
        } catch (ExecutionException e) {
            // Thrown below, once the command is gone.
        }
        int status = ShellProcess.KILLED;
        try {
            OptionalInt known = Threads.join(Threads.call("terminal-end", this::end));
            if (known.isEmpty() && !interrupted && !killed.isDone()) {
                Threads.join(disconnected);
                throw lease.lost("");
            }
            status = known.orElse(ShellProcess.KILLED);
        } catch (OutpostException e) {
            if (!interrupted) {
                throw e;
            }
        } finally {
            if (!ShellProcess.await(disconnected, TIME_TO_LEAVE)) {
                client.interrupt();
                ShellProcess.await(disconnected, TIME_TO_LEAVE);
            }
            if (status > 128) {
                tty.resetScreen();
            }
        }
        if (interrupted) {
            throw Threads.interrupted();
        }
        return status;
    }

    private void connect() {
        try {
            // The quotes keep a sweep that reads command lines from taking the client for the command.
            lease.connectTerminal("export " + mark + "='1'; exec /bin/sh " + Scripts.quote(launchFile));
            disconnected.complete(true);
        } catch (IOException | InterruptedException e) {
            disconnected.completeExceptionally(lease.lost(String.valueOf(e.getMessage())));
        } catch (RuntimeException | Error e) {
            disconnected.completeExceptionally(e);
        }
    }

    /**
     * Deletes the launch file before the sweep. A command that has started carries the mark and is swept, and one that has
     * not started can then no longer do so.
     */
    private OptionalInt end() {
        Tail status = new Tail();
        try {
            lease.runUnmarked(Command.shell(TAKE_STATUS, launchFile, statusFile), status);
        } finally {
            lease.sweep(mark);
        }
        String text = status.text().strip();
        return text.matches("[0-9]{1,3}") ? OptionalInt.of(Integer.parseInt(text)) : OptionalInt.empty();
    }
}
