package dev.outpost.cli.output;

import dev.outpost.event.Event;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Shows a group's runs on stderr: a line as each starts and ends, and on a terminal a live line for each one at work. */
public final class GroupProgress implements BiConsumer<String, Event>, AutoCloseable {
    /** A cursor cannot go back to lines that have scrolled away. */
    private static final int MOST_LINES = 16;

    private final Terminal terminal;
    private final Map<String, StatusLine> running = new LinkedHashMap<>();
    private final Set<String> said = new HashSet<>();
    private final Runnable stopDrawing;

    private @Nullable String opening;

    private GroupProgress(Terminal terminal, String opening) {
        this.opening = opening;
        this.terminal = terminal;
        stopDrawing = terminal.keepDrawing(this::lines);
    }

    /** The opening line is printed with the first event, so that a call which is refused prints none. */
    public static GroupProgress on(Terminal terminal, String opening) {
        return new GroupProgress(terminal, opening);
    }

    @Override
    public synchronized void accept(String label, Event event) {
        if (opening != null) {
            terminal.say(Printable.line(opening));
            opening = null;
        }
        String name = Printable.line(label);
        if (event instanceof Event.RunStarted run) {
            running.put(label, new StatusLine());
            if (!terminal.isLive()) {
                terminal.say(name + ": run " + run.id());
            }
        } else if (event instanceof Event.RunEnded ended) {
            running.remove(label);
            terminal.say(name + ": " + outcome(ended.result())
                    + ended.result()
                            .error()
                            .filter(error -> error.code() != ErrorCode.CANCELLED)
                            .map(error -> ". " + Printable.line(error.message()))
                            .orElse(""));
        } else if (event instanceof Event.Notice notice) {
            // Every run says which credential pays.
            if (said.size() > 1000 || said.add(notice.message())) {
                terminal.say(name + ": " + notice.message());
            }
        } else if (event instanceof Event.EgressRefused refused) {
            terminal.say(name + ": " + refused.message());
        } else if (running.containsKey(label)) {
            running.get(label).accept(event);
        }
    }

    private static String outcome(Result run) {
        return run.status() == Status.SUCCEEDED && run.diff().files() == 0
                ? "finished, and committed no change"
                : Words.status(run);
    }

    private synchronized List<String> lines() {
        List<String> lines = new ArrayList<>();
        running.entrySet().stream()
                .limit(MOST_LINES)
                .forEach(run -> lines.add(run.getValue().text(run.getKey() + "  ")));
        if (running.size() > MOST_LINES) {
            lines.add("and " + (running.size() - MOST_LINES) + " more");
        }
        return lines;
    }

    @Override
    public void close() {
        stopDrawing.run();
    }
}
