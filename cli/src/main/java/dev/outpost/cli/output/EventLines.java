package dev.outpost.cli.output;

import dev.outpost.event.Event;
import dev.outpost.io.Durations;
import java.util.Optional;

/** The events of a run's log as people read them. */
public final class EventLines {
    private EventLines() {}

    /** After its time. Empty for an event that only scripts need. */
    public static Optional<String> withTime(Event event) {
        String time = Durations.moment(event.at()) + " ";
        return of(event).map(text -> time + text.replace("\n", "\n" + " ".repeat(time.length())));
    }

    private static Optional<String> of(Event event) {
        String line = null;
        if (event instanceof Event.RunStarted run) {
            line = "Run " + run.id();
        } else if (event instanceof Event.PhaseStarted started) {
            line = "[" + Words.phase(started.phase()) + "]";
        } else if (event instanceof Event.Text text) {
            line = indented(text.text());
        } else if (event instanceof Event.Output output) {
            line = indented(output.line());
        } else if (event instanceof Event.ToolStarted tool) {
            line = indented(tool.name() + ": " + tool.detail());
        } else if (event instanceof Event.ToolFinished tool && tool.failed()) {
            line = indented("(a tool call failed)");
        } else if (event instanceof Event.EgressRefused refused) {
            line = refused.message();
        } else if (event instanceof Event.Notice notice) {
            line = notice.message();
        } else if (event instanceof Event.RunEnded ended) {
            line = "Run " + ended.result().id() + ": " + Words.status(ended.result()) + ".";
        }
        return Optional.ofNullable(line);
    }

    /** Indents every line, so that nothing from the sandbox can pass for Outpost's own words. */
    private static String indented(String text) {
        return "  " + text.replace("\n", "\n  ");
    }
}
