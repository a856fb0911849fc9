package dev.outpost.provider.shell;

import dev.outpost.io.Threads;
import dev.outpost.io.Tty;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * This process's terminal, for {@link ShellLease#connectTerminal}. A provider either {@linkplain #lendTo lends} it to a
 * client program, or opens it {@linkplain #raw raw} and carries the bytes itself. Thread-safe.
 */
public final class HostTerminal implements AutoCloseable {
    private static final Duration SIZE_INTERVAL = Duration.ofMillis(250);

    private final Tty tty;
    private final Object reading = new Object();
    private final OutputStream output = new FileOutputStream(FileDescriptor.out) {
        @Override
        public void close() {}
    };
    private final Size initialSize = measure();
    private volatile boolean closed;

    private HostTerminal(Tty tty) {
        this.tty = tty;
    }

    /** A window's size in characters. */
    public record Size(int columns, int rows) {}

    /**
     * Runs a client such as {@code ssh -t} on the standard streams until it exits. An interrupt ends it. The client must
     * stay in this process's group, where it hears of a resize.
     */
    public static void lendTo(ProcessBuilder client) throws IOException, InterruptedException {
        Process process = client.inheritIO().start();
        try {
            process.waitFor();
        } finally {
            process.destroyForcibly().onExit().join();
        }
    }

    /**
     * Puts the terminal in raw mode, in which Ctrl-C is a byte like any other. The caller closes it.
     *
     * @throws dev.outpost.result.OutpostException if the standard input is not a terminal
     */
    public static HostTerminal raw() {
        Tty tty = Tty.save();
        try {
            // A read cannot be interrupted, so each one gives up after a tenth of a second.
            tty.set("raw", "-echo", "-iexten", "min", "0", "time", "1");
            return new HostTerminal(tty);
        } catch (RuntimeException e) {
            tty.close();
            throw e;
        }
    }

    /** The size when it was opened. A terminal that reports none has 80 columns and 24 rows. */
    public Size size() {
        return initialSize;
    }

    /** Tells the listener, on a thread of its own, of each change from {@link #size} until this is closed. */
    public void onResize(Consumer<Size> listener) {
        Threads.start("resize", () -> {
            // Java has no supported way to catch SIGWINCH, and a process without /dev/tty is not sent it.
            for (Size known = initialSize; !closed; Threads.sleep(SIZE_INTERVAL)) {
                Size now = measure();
                if (!now.equals(known) && !closed) {
                    known = now;
                    listener.accept(now);
                }
            }
        });
    }

    /** Hands what is typed to the listener, on a thread of its own, until this is closed. */
    public void onInput(Consumer<byte[]> listener) {
        Threads.start("keys", () -> {
            // Not System.in, whose buffer would read ahead. Closing this stream would close the process's input.
            InputStream keys = new FileInputStream(FileDescriptor.in);
            byte[] buffer = new byte[4096];
            while (!closed) {
                int count = read(keys, buffer);
                if (count > 0) {
                    listener.accept(Arrays.copyOf(buffer, count));
                } else {
                    // On a terminal that has hung up every read returns at once, so this loop would spin.
                    Threads.sleep(Duration.ofMillis(5));
                }
            }
        });
    }

    private int read(InputStream keys, byte[] buffer) {
        synchronized (reading) {
            try {
                return closed ? 0 : keys.read(buffer);
            } catch (IOException hungUp) {
                return 0;
            }
        }
    }

    /** The screen. It has no buffer, and closing it does nothing. */
    public OutputStream output() {
        return output;
    }

    /** Restores the settings. No key is read after this has returned. Closing twice is harmless. */
    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            synchronized (reading) {
                tty.close();
            }
        }
    }

    private static Size measure() {
        List<Integer> size = Tty.size();
        return new Size(size.get(1), size.get(0));
    }
}
