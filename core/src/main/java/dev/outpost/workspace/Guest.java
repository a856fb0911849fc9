package dev.outpost.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.Program;
import dev.outpost.io.Tail;
import dev.outpost.io.Threads;
import dev.outpost.provider.Command;
import dev.outpost.provider.Lease;
import dev.outpost.provider.SandboxProcess;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Runs commands to their end in a workspace. Interrupting the thread kills the command. */
public record Guest(Lease lease, String directory) {
    /** How long one of Outpost's own scripts may take. Only a sandbox that hangs comes near it. */
    private static final Duration SCRIPT_LIMIT = Duration.ofMinutes(30);

    /** Returns the command's exit status. */
    public int run(Command command, OutputStream stdout, OutputStream stderr) {
        return run(command, stdout, stderr, Duration.ofDays(365));
    }

    /** Runs one of Outpost's own scripts, and keeps the end of what it prints. */
    public Program.Exit script(Command command) {
        Tail out = new Tail();
        Program.Exit exit = script(command, out);
        return new Program.Exit(exit.status(), out.text().getBytes(UTF_8), exit.error());
    }

    /** Returns the end of what the script prints. If it fails, its own words follow the start of the message. */
    public String require(Command command, ErrorCode code, String message, String remedy) {
        Program.Exit exit = script(command);
        if (!exit.ok()) {
            throw new OutpostException(code, message + exit.error(), remedy);
        }
        return exit.text();
    }

    /** Runs one of Outpost's own scripts, and streams what it prints. */
    public Program.Exit script(Command command, OutputStream stdout) {
        Tail error = new Tail();
        return new Program.Exit(run(command, stdout, error, SCRIPT_LIMIT), new byte[0], error.text());
    }

    private int run(Command command, OutputStream stdout, OutputStream stderr, Duration limit) {
        SandboxProcess process =
                lease.start(command.directory().isEmpty() ? command.in(directory) : command, stdout, stderr);
        try {
            process.stdin().close();
        } catch (IOException e) {
            // It has ended already, and its status says how.
        }
        CompletableFuture<Integer> status = Threads.call("wait", process::waitFor);
        try {
            status.handle((value, failure) -> true).get(limit.toSeconds(), TimeUnit.SECONDS);
            return Threads.join(status);
        } catch (InterruptedException e) {
            process.kill();
            throw Threads.interrupted();
        } catch (TimeoutException | ExecutionException e) {
            process.kill();
            throw new OutpostException(
                    ErrorCode.SANDBOX_LOST,
                    "The sandbox did not answer for " + limit.toMinutes() + " minutes.",
                    "Check it with: outpost doctor");
        }
    }
}
