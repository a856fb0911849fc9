package dev.outpost.cli.command;

import dev.outpost.cli.output.Terminal;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Ends a command on SIGINT, SIGTERM or SIGHUP: at once, or after cancelling the work that it has under way. */
public final class Signals {
    private static final int INTERRUPTED = 130;

    private final Terminal terminal;
    private final List<Runnable> cancellations = new ArrayList<>();
    private @Nullable String finishing;
    private int status;
    private boolean onlyWaits;
    private boolean serves;
    private boolean ignoresInterrupts;
    private String run = "RUN (see outpost runs)";

    /** One that hears no signal until it is installed. */
    public Signals(Terminal terminal) {
        this.terminal = terminal;
    }

    public static Signals install(Terminal terminal) {
        Signals signals = new Signals(terminal);
        signals.handle("HUP", 129);
        signals.handle("INT", INTERRUPTED);
        signals.handle("TERM", 143);
        return signals;
    }

    /** The status for a failure. That of a cancellation tells which signal caused it. */
    public synchronized int exitStatus(ErrorCode code) {
        return code == ErrorCode.CANCELLED && status != 0 ? status : code.exitStatus();
    }

    /** From now on a signal does not end the process, which says instead what it is finishing. */
    synchronized void defer(String finishing) {
        this.finishing = finishing;
    }

    /** Names the run that is left for recovery if the user will not wait. */
    synchronized void worksOn(String run) {
        this.run = run;
    }

    /** Runs on the first signal, or now if that has come. It must return at once. */
    synchronized void onSignal(Runnable cancel) {
        if (status == 0) {
            cancellations.add(cancel);
        } else {
            cancel.run();
        }
    }

    /** From now on a signal ends the process and none of the work that it is watching. */
    synchronized void onlyWaits() {
        finishing = null;
        onlyWaits = true;
    }

    /** From now on a signal stops a server, which owns no run. The action must return at once. */
    synchronized void serves(Runnable stop) {
        serves = true;
        onSignal(stop);
    }

    /** From now on Ctrl-C is meant for another program on the terminal. */
    synchronized void ignoreInterrupts() {
        ignoresInterrupts = true;
    }

    private static OutpostException stoppedWaiting() {
        return new OutpostException(
                ErrorCode.CANCELLED, "Stopped waiting. The work goes on.", "See how it stands: outpost runs");
    }

    synchronized boolean received() {
        return status != 0;
    }

    static OutpostException cancelled() {
        return new OutpostException(ErrorCode.CANCELLED, "Cancelled.", "Start it again when you are ready.");
    }

    private synchronized void receive(int exitStatus) {
        if (ignoresInterrupts && exitStatus == INTERRUPTED) {
            return;
        }
        if (serves) {
            if (status != 0) {
                terminal.say("Still finishing a landing or a push. Outpost exits as soon as that is done.");
            }
            status = exitStatus;
            cancellations.forEach(Runnable::run);
        } else if (finishing == null) {
            terminal.failure(onlyWaits ? stoppedWaiting() : cancelled());
            System.exit(exitStatus);
        } else if (status == 0) {
            status = exitStatus;
            cancellations.forEach(Runnable::run);
            terminal.say("Cancelling, and " + finishing + "."
                    + (terminal.isLive() ? " Press Ctrl-C again to leave that to outpost recover." : ""));
        } else if (terminal.isLive() && exitStatus == INTERRUPTED) {
            terminal.say(
                    "Stopped before " + finishing + " was done. Nothing is lost. To finish: outpost recover " + run);
            System.exit(exitStatus);
        } else {
            terminal.say("Still " + finishing + ". Outpost exits as soon as that is done.");
        }
    }

    /**
     * A shutdown hook sees neither which signal came nor a second one. The JDK's class for that is reached by
     * reflection, because naming it draws a compiler warning that cannot be suppressed.
     */
    private void handle(String name, int exitStatus) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            InvocationHandler call = (proxy, method, arguments) -> {
                receive(exitStatus);
                return null;
            };
            signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance(name),
                            Proxy.newProxyInstance(Signals.class.getClassLoader(), new Class<?>[] {handler}, call));
        } catch (ReflectiveOperationException e) {
            terminal.say("This JVM cannot catch SIG" + name + ", so that signal ends a run without saving its work.");
        }
    }
}
