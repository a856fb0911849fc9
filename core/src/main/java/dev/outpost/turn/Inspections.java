package dev.outpost.turn;

import dev.outpost.io.Exits;
import dev.outpost.io.Program;
import dev.outpost.io.Tail;
import dev.outpost.provider.Command;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.workspace.Guest;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** The commands that a dialogue wants run beside its agent. Any thread may add one; the turn's own thread runs them. */
final class Inspections {
    /** What a command printed, and who asked. {@code changed} says that the command before it printed something else. */
    record Finding(String output, boolean changed, Consumer<String> reader) {}

    private record Request(long due, List<String> command, Consumer<String> reader) {}

    private static final int LONGEST_OUTPUT = 1 << 20;

    private final Guest guest;
    private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
    private String lastOutput = "";

    Inspections(Guest guest) {
        this.guest = guest;
    }

    void add(Duration pause, List<String> command, Consumer<String> reader) {
        requests.add(new Request(System.nanoTime() + pause.toNanos(), List.copyOf(command), reader));
    }

    boolean isDue() {
        Request next = requests.peek();
        return next != null && System.nanoTime() - next.due() >= 0;
    }

    /** Runs the command that is due. The function gives it the agent's CLI, variables and directory. */
    Finding runNext(UnaryOperator<Command> inSandbox) {
        Request request = requests.remove();
        Tail stdout = new Tail(LONGEST_OUTPUT);
        Program.Exit exit = guest.script(inSandbox.apply(Command.of(request.command())), stdout);
        if (exit.status() != 0) {
            throw new OutpostException(
                    ErrorCode.AGENT_FAILED,
                    "The command that looks at the agent's state " + Exits.describe(exit.status(), exit.error()),
                    "Check that the agent's version is the one that Outpost pins.");
        }
        String output = stdout.text();
        boolean changed = !output.equals(lastOutput);
        lastOutput = output;
        return new Finding(output, changed, request.reader());
    }
}
