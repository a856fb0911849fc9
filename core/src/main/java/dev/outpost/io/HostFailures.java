package dev.outpost.io;

import static java.util.Objects.requireNonNull;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns whatever went wrong on the host into the one exception that callers see. */
public final class HostFailures {
    public static final String FREE_SPACE = "The disk is full: free some space.";

    private HostFailures() {}

    public static OutpostException of(String message, @Nullable Throwable cause) {
        return new OutpostException(ErrorCode.HOST_FAILED, message, remedy(message, "Fix that, and try again."), cause);
    }

    /** The remedy for a full disk if the message speaks of one, else the given one. */
    public static String remedy(String message, String otherwise) {
        return isFullDisk(message) ? FREE_SPACE : otherwise;
    }

    public static boolean isFullDisk(String message) {
        return message.contains("No space left")
                || message.contains("quota exceeded")
                || message.contains("Out of diskspace");
    }

    public static OutpostException from(Throwable failure) {
        if (failure instanceof OutpostException known) {
            return known;
        }
        if (failure instanceof UncheckedIOException || failure instanceof IOException) {
            Throwable cause = failure instanceof IOException ? failure : requireNonNull(failure.getCause());
            String reason = cause instanceof AccessDeniedException
                    ? " (permission denied)"
                    : cause instanceof NoSuchFileException
                            ? " (no such file)"
                            : cause instanceof FileAlreadyExistsException ? " (a file is in the way)" : "";
            return of("A file operation failed on the host: " + cause.getMessage() + reason + ".", failure);
        }
        if (failure instanceof OutOfMemoryError || failure.getCause() instanceof OutOfMemoryError) {
            return new OutpostException(
                    ErrorCode.HOST_FAILED,
                    "Outpost itself ran out of memory, with a Java heap of "
                            + Sizes.format(Runtime.getRuntime().maxMemory()) + ".",
                    "Give it more, as with OUTPOST_JAVA_OPTS=-Xmx1g",
                    failure);
        }
        if (failure instanceof InvalidPathException path) {
            return new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "Java cannot use the path " + path.getInput() + ".",
                    "Start Java in a UTF-8 locale: LC_ALL=C.UTF-8",
                    failure);
        }
        return new OutpostException(
                ErrorCode.HOST_FAILED, "Outpost failed unexpectedly: " + failure + ".", "Please report it.", failure);
    }

    /** Runs a step of the public API, so that it throws nothing but {@link OutpostException}. */
    public static <T> T guard(Supplier<T> step) {
        try {
            return step.get();
        } catch (RuntimeException e) {
            throw from(e);
        }
    }

    public static void run(Runnable step) {
        guard(() -> {
            step.run();
            return true;
        });
    }
}
