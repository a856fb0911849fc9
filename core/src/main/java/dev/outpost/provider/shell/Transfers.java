package dev.outpost.provider.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.Scripts;
import dev.outpost.io.Tail;
import dev.outpost.io.Threads;
import dev.outpost.provider.Command;
import dev.outpost.provider.SandboxProcess;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Moves files through the streams of commands. */
record Transfers(ShellLease lease) {
    private static final String UPLOAD = Scripts.load(Transfers.class, "upload.sh");

    void upload(InputStream content, String path) {
        String trailer = ShellLease.token();
        Tail errors = new Tail();
        SandboxProcess process = lease.start(Command.shell(UPLOAD, lease.absolute(path), trailer), errors, errors);
        AtomicReference<Exception> unreadable = new AtomicReference<>();
        Threads.start("upload", () -> {
            try (OutputStream stdin = process.stdin()) {
                byte[] buffer = new byte[1 << 16];
                for (int count; (count = read(content, buffer, unreadable)) >= 0; ) {
                    stdin.write(buffer, 0, count);
                }
                if (unreadable.get() == null) {
                    stdin.write(trailer.getBytes(UTF_8));
                }
            } catch (IOException e) {
                // The script stopped reading, and its status says why.
            }
        });
        if (finish(process) != 0) {
            Exception cause = unreadable.get();
            throw transferFailed("write " + path, cause == null ? errors.text() : cause.getMessage(), cause);
        }
    }

    void download(String path, OutputStream content) {
        Tail errors = new Tail();
        try {
            if (finish(lease.start(Command.of("cat", lease.absolute(path)), content, errors)) != 0) {
                throw transferFailed("read " + path, errors.text(), null);
            }
        } catch (UncheckedIOException e) {
            throw transferFailed("read " + path, e.getMessage(), e);
        }
    }

    private static int finish(SandboxProcess process) {
        try {
            return process.waitFor();
        } catch (InterruptedException e) {
            OutpostException cancelled = Threads.interrupted();
            process.kill();
            throw cancelled;
        } catch (UncheckedIOException e) {
            process.kill();
            throw e;
        }
    }

    private static int read(InputStream content, byte[] buffer, AtomicReference<Exception> failure) {
        try {
            return content.read(buffer);
        } catch (IOException | RuntimeException e) {
            failure.set(e);
            return -1;
        }
    }

    private static OutpostException transferFailed(String what, @Nullable String why, @Nullable Exception cause) {
        return new OutpostException(
                ErrorCode.TRANSFER_FAILED,
                ShellLease.withDetail("Could not " + what + " in the sandbox.", why),
                "Check the path, and that both disks have room.",
                cause);
    }
}
