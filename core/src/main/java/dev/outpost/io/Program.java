package dev.outpost.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A program on the host. It runs in a session of its own, because Ctrl-C reaches the whole foreground process group and
 * would end the very programs that save the work.
 */
public final class Program {
    private static final String PERL_SETSID = "POSIX::setsid(); exec {$ARGV[0]} @ARGV; exit 127";

    private static final Set<Integer> TERMINAL_SIGNALS = Set.of(129, 130);

    /** The least that any pipe takes without blocking. */
    private static final int PIPE_CAPACITY = 512;

    private final List<String> argv;
    private final Map<String, String> environment;
    private @Nullable Path directory;
    private InputStream input = new ByteArrayInputStream(new byte[0]);
    private @Nullable OutputStream output;
    private @Nullable Duration limit;
    private boolean harmless;

    /** The program gets exactly this environment, and is looked up on its {@code PATH}. */
    public Program(Map<String, String> environment, List<String> argv) {
        this.argv = List.copyOf(argv);
        this.environment = environment;
    }

    /** The outcome of a program that ran to its end. */
    public record Exit(int status, byte[] bytes, String error) {
        public boolean ok() {
            return status == 0;
        }

        /** The standard output without its last line end. */
        public String text() {
            String text = new String(bytes, UTF_8);
            return text.endsWith("\n") ? text.substring(0, text.length() - 1) : text;
        }
    }

    public static Optional<Path> find(Map<String, String> environment, String name) {
        Stream<Path> candidates = name.contains("/")
                ? Stream.of(Path.of(name))
                : Stream.of(environment.getOrDefault("PATH", "/usr/bin:/bin").split(":"))
                        .filter(directory -> directory.startsWith("/"))
                        .map(directory -> Path.of(directory, name));
        return candidates
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    public Program in(Path directory) {
        this.directory = directory;
        return this;
    }

    public Program input(InputStream input) {
        this.input = input;
        return this;
    }

    public Program input(byte[] input) {
        return input(new ByteArrayInputStream(input));
    }

    /** Streams the standard output here instead of keeping it. */
    public Program output(OutputStream output) {
        this.output = output;
        return this;
    }

    /** Bounds the wait, and lets an interrupt end it. Without a limit the program always runs to its end. */
    public Program limit(Duration limit) {
        this.limit = limit;
        return this;
    }

    /** Says that the program changes nothing. It then does without a session, which is quicker, unless a signal ends it. */
    public Program harmless() {
        harmless = true;
        return this;
    }

    /** A builder for the program in its own session. The process that it starts is the program itself. */
    public ProcessBuilder builder() {
        ProcessBuilder builder = foreground();
        Map<String, String> system = Map.of("PATH", "/usr/bin:/bin:" + environment.getOrDefault("PATH", ""));
        // macOS has no setsid command, and always has Perl.
        builder.command()
                .addAll(
                        0,
                        find(system, "setsid")
                                .map(setsid -> List.of(setsid.toString()))
                                .orElse(List.of("/usr/bin/perl", "-MPOSIX", "-e", PERL_SETSID, "--")));
        return builder;
    }

    /** A builder for the program in the caller's process group, for one that uses the terminal. */
    public ProcessBuilder foreground() {
        Path executable = find(environment, argv.get(0))
                .orElseThrow(() -> new OutpostException(
                        ErrorCode.PROVIDER_UNAVAILABLE,
                        "The program '" + argv.get(0) + "' is not on the PATH.",
                        "Install it."));
        List<String> command = new ArrayList<>(argv);
        command.set(0, executable.toString());
        ProcessBuilder builder = new ProcessBuilder(command).directory(directory == null ? null : directory.toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        return builder;
    }

    /** Starts the program in its own session. */
    public Process start() throws IOException {
        return start(this::builder);
    }

    /** Ctrl-C can hit the JDK's helper on the way, so that is tried again. */
    private static Process start(Supplier<ProcessBuilder> builder) throws IOException {
        try {
            return builder.get().start();
        } catch (IOException e) {
            if (!String.valueOf(e.getMessage()).contains("spawn helper")) {
                throw e;
            }
            return builder.get().start();
        }
    }

    public Exit run() {
        if (output != null || !(input instanceof ByteArrayInputStream bytes)) {
            return runOnce(false);
        }
        Exit exit = runOnce(harmless);
        // In its own session no terminal's signal reaches it, so such a one came before it had begun.
        if (harmless ? exit.status() > 128 : TERMINAL_SIGNALS.contains(exit.status())) {
            bytes.reset();
            return runOnce(false);
        }
        return exit;
    }

    private Exit runOnce(boolean inOurGroup) {
        Process process;
        try {
            process = start(inOurGroup ? this::foreground : this::builder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Tail error = new Tail();
        CompletableFuture<Long> errors = Threads.call("stderr", () -> drain(process.getErrorStream(), error));
        if (input instanceof ByteArrayInputStream bytes && bytes.available() <= PIPE_CAPACITY) {
            feed(process);
        } else {
            Threads.start("stdin", () -> feed(process));
        }
        Callable<Exit> finish = () -> {
            ByteArrayOutputStream kept = new ByteArrayOutputStream();
            drain(process.getInputStream(), output == null ? kept : output);
            int status = process.waitFor();
            errors.join();
            return new Exit(status, kept.toByteArray(), error.text());
        };
        CompletableFuture<Exit> exit = Threads.call("stdout", finish);
        try {
            if (limit != null) {
                exit.handle((value, failure) -> true).get(limit.toMillis(), TimeUnit.MILLISECONDS);
            }
            return Threads.join(exit);
        } catch (InterruptedException e) {
            throw Threads.interrupted();
        } catch (TimeoutException | ExecutionException e) {
            throw new OutpostException(
                    ErrorCode.PROVIDER_UNAVAILABLE,
                    argv.get(0) + " did not answer within "
                            + requireNonNull(limit).toSeconds() + " seconds.",
                    "Check it with: outpost doctor");
        } finally {
            if (process.isAlive()) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly();
            }
        }
    }

    private static long drain(InputStream from, OutputStream to) throws IOException {
        try (from) {
            return from.transferTo(to);
        }
    }

    private void feed(Process process) {
        try (OutputStream stdin = process.getOutputStream()) {
            input.transferTo(stdin);
        } catch (IOException e) {
            // The program stopped reading, and its exit status says why.
        }
    }
}
