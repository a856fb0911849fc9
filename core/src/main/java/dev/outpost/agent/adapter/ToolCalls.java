package dev.outpost.agent.adapter;

import dev.outpost.agent.driver.Turn;
import dev.outpost.event.Event;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Pairs the start and the end of each tool call. One left open would keep the idle limit paused. */
public final class ToolCalls {
    private final Turn turn;
    private final Set<String> open = new LinkedHashSet<>();

    public ToolCalls(Turn turn) {
        this.turn = turn;
    }

    public void start(String id, String name, String detail) {
        if (open.add(id)) {
            turn.emit(new Event.ToolStarted(id, name, detail));
        }
    }

    public void finish(String id, boolean failed) {
        if (open.remove(id)) {
            turn.emit(new Event.ToolFinished(id, failed));
        }
    }

    /** A result was too long to read. Ends the calls that its start names, or all of them if the id was cut off. */
    public void finishTruncated(String line) {
        List<String> named =
                open.stream().filter(id -> line.contains('"' + id + '"')).toList();
        (named.isEmpty() ? List.copyOf(open) : named).forEach(id -> finish(id, false));
    }

    /** The turn is over, so the calls that are still open never finished. */
    public void abandon() {
        List.copyOf(open).forEach(id -> finish(id, true));
    }
}
