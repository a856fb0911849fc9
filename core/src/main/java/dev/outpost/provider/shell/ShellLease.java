package dev.outpost.provider.shell;

import dev.outpost.io.Tail;
import dev.outpost.io.Threads;
import dev.outpost.provider.Command;
import dev.outpost.provider.Lease;
import dev.outpost.provider.SandboxProcess;
import dev.outpost.provider.sweep.Marks;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A lease for any sandbox in which {@code sh} can be started with byte streams. A subclass supplies that transport and
 * the way to remove the sandbox. No argument or variable of a command reaches the transport's command line, and exit
 * statuses do not depend on the transport's own.
 */
public abstract class ShellLease implements Lease {
    private static final Duration SWEEP_LIMIT = Duration.ofSeconds(60);

    private final Marks marks;
    private final String home;
    private final String directory;
    private final Set<ShellProcess> connected = ConcurrentHashMap.newKeySet();
    private final Set<TerminalProcess> attached = ConcurrentHashMap.newKeySet();
    private final Object ending = new Object();
    private final IdleConnections idle = new IdleConnections();
    private boolean ended;
    private volatile boolean usable = true;

    private enum Kind {
        MARKED,
        UNMARKED,
        SWEEP
    }

    /** The name is the locator's. Both paths are absolute, and exist by the time that a connected script runs. */
    protected ShellLease(String name, String home, String directory) {
        this.marks = new Marks(name);
        this.home = home;
        this.directory = directory;
    }

    /**
     * Starts {@code sh -c script} in the sandbox, without a terminal. The script is short and holds no secret. Of the
     * result, only the three streams and {@link Process#destroyForcibly} are used.
     */
    protected abstract Process connect(String script) throws IOException;

    /**
     * Runs {@code sh -c script} in the sandbox on a new terminal, joined to this process's own by {@link HostTerminal}, and
     * returns when the script has ended or the connection is cut. An interrupt must end the connection. The script is one
     * short line and holds no secret. The lease learns the exit status, ends what is left and restores the terminal's
     * settings by itself. Override this to offer {@link dev.outpost.provider.Capabilities.Feature#TERMINAL}.
     */
    protected void connectTerminal(String script) throws IOException, InterruptedException {
        Lease.super.attach(Command.shell(script));
    }

    /**
     * Whether a connection whose command has ended may serve the next one. Return true if a connection is slow to make and
     * costs nothing to keep, and the sandbox runs Linux.
     */
    protected boolean reusesConnections() {
        return false;
    }

    /** Removes the sandbox and its disk. It is called on a thread that has not been interrupted. */
    protected abstract void remove();

    /** Called when the lease is closed or detached, to end whatever it runs in the background. */
    protected void released() {}

    /** Asked when a stream was cut: the failure to report if the sandbox is known to have stopped or to be gone. */
    protected Optional<OutpostException> whyStopped() {
        return Optional.empty();
    }

    @Override
    public final String home() {
        return home;
    }

    @Override
    public final String directory() {
        return directory;
    }

    @Override
    public final SandboxProcess start(Command command, OutputStream stdout, OutputStream stderr) {
        return launch(command, Kind.MARKED, stdout, stderr);
    }

    @Override
    public final int attach(Command command) {
        String token = token();
        TerminalProcess process = new TerminalProcess(this, token, marks.command(token));
        attached.add(process);
        try {
            return process.run(command.argv(), directoryOf(command), variablesOf(command));
        } finally {
            attached.remove(process);
        }
    }

    @Override
    public void upload(InputStream content, String path) {
        new Transfers(this).upload(content, path);
    }

    @Override
    public void download(String path, OutputStream content) {
        new Transfers(this).download(path, content);
    }

    @Override
    public final void killAll() {
        List<ShellProcess> commands =
                connected.stream().filter(ShellProcess::isMarked).toList();
        commands.forEach(ShellProcess::expectKill);
        attached.forEach(TerminalProcess::expectKill);
        try {
            sweep(marks.commands());
        } finally {
            commands.forEach(ShellProcess::afterKill);
        }
    }

    /** A later {@link #close} of this lease does nothing. */
    @Override
    public final void detach() {
        end(false);
    }

    @Override
    public final void close() {
        end(true);
    }

    private void end(boolean remove) {
        synchronized (ending) {
            if (ended) {
                return;
            }
            usable = false;
            try {
                if (remove) {
                    connected.forEach(ShellProcess::awaitStart);
                    attached.forEach(TerminalProcess::expectKill);
                    Threads.join(Threads.call("remove", Executors.callable(this::remove)));
                }
                ended = true;
            } finally {
                released();
                connected.forEach(ShellProcess::disconnect);
            }
        }
    }

    final void sweep(String mark) {
        idle.whileSweeping(() -> runSweep(mark));
    }

    /** A provider that is asked why a sweep failed may mend the cause, such as a pause. So one that fails early is repeated. */
    private void runSweep(String mark) {
        runSweep(mark, true);
    }

    private void runSweep(String mark, boolean mayRepeat) {
        if (!usable) {
            return;
        }
        Tail errors = new Tail();
        ShellProcess sweep;
        try {
            sweep = launch(Command.shell(Marks.SWEEP, mark).in("/"), Kind.SWEEP, errors, errors);
        } catch (OutpostException e) {
            if (usable && askWhyStopped().isEmpty()) {
                throw e;
            }
            return;
        }
        boolean endedInTime = sweep.endsWithin(SWEEP_LIMIT);
        if (!endedInTime) {
            sweep.disconnect();
        }
        // In a sandbox that has stopped, nothing is left to end.
        if (!sweep.succeeded() && usable && askWhyStopped().isEmpty()) {
            if (mayRepeat && endedInTime) {
                runSweep(mark, false);
                return;
            }
            throw new OutpostException(
                    ErrorCode.SANDBOX_LOST,
                    withDetail("The sandbox's processes could not be ended.", sweep.lastErrors()),
                    "Check the provider with: outpost doctor");
        }
    }

    /** Runs a short script that no sweep ends. Its status is ignored, so the caller must judge by its output. */
    final void runUnmarked(Command command, OutputStream stdout) {
        ShellProcess process = launch(command.in("/"), Kind.UNMARKED, stdout, OutputStream.nullOutputStream());
        if (!process.endsWithin(SWEEP_LIMIT)) {
            process.disconnect();
        }
    }

    final OutpostException lost(String lastErrors) {
        if (!usable) {
            return closed();
        }
        return askWhyStopped()
                .orElseGet(() -> new OutpostException(
                        ErrorCode.SANDBOX_LOST,
                        withDetail("The connection to the sandbox was cut before the command ended.", lastErrors),
                        "Check the provider with: outpost doctor"));
    }

    private Optional<OutpostException> askWhyStopped() {
        return Threads.join(Threads.call("inspect", this::whyStopped));
    }

    private ShellProcess launch(Command command, Kind kind, OutputStream stdout, OutputStream stderr) {
        String token = token();
        String mark = kind == Kind.MARKED ? marks.command(token) : null;
        Map<String, String> variables = variablesOf(command);
        if (mark != null) {
            variables.put(mark, "1");
        }
        byte[] line = LaunchLine.of(command.argv(), directoryOf(command), variables, token);
        if (!usable) {
            throw closed();
        }
        Function<Connection, ShellProcess> start = connection -> begin(
                new ShellProcess(this, connection, reusesConnections() ? idle : null, token, mark, stdout, stderr),
                line);
        return idle.reuse(kind == Kind.SWEEP, start).orElseGet(() -> start.apply(newConnection()));
    }

    private Connection newConnection() {
        try {
            return new Connection(connect(LaunchLine.LAUNCHER));
        } catch (IOException e) {
            throw lost(String.valueOf(e.getMessage()));
        } catch (OutpostException e) {
            throw askWhyStopped().orElse(e);
        }
    }

    private ShellProcess begin(ShellProcess process, byte[] line) {
        connected.add(process);
        // A close that began meanwhile may not have seen this process, which has no command yet.
        if (!usable) {
            process.disconnect();
            throw closed();
        }
        process.begin(line, () -> connected.remove(process));
        return process;
    }

    private Map<String, String> variablesOf(Command command) {
        Map<String, String> variables = new HashMap<>(Map.of("HOME", home));
        variables.putAll(command.environment());
        return variables;
    }

    private String directoryOf(Command command) {
        return absolute(command.directory().orElse(home));
    }

    /** A relative path starts at the home. */
    protected final String absolute(String path) {
        return path.startsWith("/") ? path : home + "/" + path;
    }

    static String token() {
        return UUID.randomUUID().toString().replace("-", "");
    }

    static String withDetail(String message, @Nullable String detail) {
        return detail == null || detail.isBlank() ? message : message + "\n" + detail;
    }

    private static OutpostException closed() {
        return new OutpostException(ErrorCode.SANDBOX_LOST, "The sandbox was closed.", "Open a new one.");
    }
}
