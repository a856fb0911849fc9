package dev.outpost.cli.output;

import dev.outpost.event.Event;
import dev.outpost.event.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Shows a run's progress before and after the time in which the terminal belongs to the sandbox. */
public final class AttachedProgress implements Consumer<Event>, AutoCloseable {
    private final Terminal terminal;
    private final UnaryOperator<String> greeting;
    private final List<Event> held = new ArrayList<>();
    private @Nullable Progress progress;
    private String id = "";

    /** The greeting gets the run's id, and is printed just before the terminal is handed over. */
    public AttachedProgress(Terminal terminal, UnaryOperator<String> greeting) {
        this.greeting = greeting;
        this.terminal = terminal;
        progress = Progress.on(terminal);
    }

    @Override
    public synchronized void accept(Event event) {
        if (event instanceof Event.RunStarted run) {
            id = run.id();
        }
        if (event instanceof Event.PhaseStarted started && started.phase() == Phase.AGENT) {
            close();
            terminal.say(greeting.apply(id));
            return;
        }
        held.add(event);
        if (progress == null && event instanceof Event.PhaseStarted) {
            progress = Progress.on(terminal);
        }
        if (progress != null) {
            held.forEach(progress);
            held.clear();
        }
    }

    @Override
    public synchronized void close() {
        if (progress != null) {
            progress.close();
            progress = null;
        }
    }
}
