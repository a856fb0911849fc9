package dev.outpost.cli.output;

import dev.outpost.event.Event;
import dev.outpost.event.Phase;
import dev.outpost.json.ResultJson;
import dev.outpost.result.Usage;
import java.time.Duration;
import java.util.Locale;

/** What one run is doing now: its phase, time, tokens and last sign of life. */
final class StatusLine {
    private static final String SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";

    private final long start = System.nanoTime();
    private volatile Phase phase = Phase.STARTING;
    private volatile String activity = "";
    private volatile Usage usage = Usage.NONE;

    void accept(Event event) {
        if (event instanceof Event.Text text) {
            activity = text.text();
        } else if (event instanceof Event.Output output) {
            activity = output.line();
        } else if (event instanceof Event.ToolStarted tool) {
            activity = describe(tool);
        } else if (event instanceof Event.ToolFinished) {
            activity = "";
        } else if (event instanceof Event.UsageReported report) {
            usage = report.usage();
        } else if (event instanceof Event.PhaseStarted started) {
            phase = started.phase();
            activity = "";
        }
    }

    static String describe(Event.ToolStarted tool) {
        return tool.name() + ": " + Printable.line(tool.detail());
    }

    Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - start);
    }

    String text(String subject) {
        Duration time = elapsed();
        return SPINNER.charAt((int) (time.toMillis() / 100 % SPINNER.length())) + " " + subject + ResultJson.name(phase)
                + "  "
                + time.toMinutes() + String.format(Locale.ROOT, ":%02d", time.toSecondsPart())
                + (usage.total() == 0 ? "" : "  " + Words.count(usage.total(), "token"))
                + "  " + Printable.line(activity);
    }
}
