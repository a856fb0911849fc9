package dev.outpost.cli.output;

import dev.outpost.event.Event;
import dev.outpost.result.Usage;
import java.time.Duration;
import java.util.Locale;

/** What one run is doing now: its phase, time, tokens and last sign of life. */
final class StatusLine {
    private static final String SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";

    private final long start = System.nanoTime();
    private final Activity activity = new Activity();
    private volatile Usage usage = Usage.NONE;

    void accept(Event event) {
        activity.accept(event);
        if (event instanceof Event.UsageReported report) {
            usage = report.usage();
        }
    }

    Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - start);
    }

    String text(String subject) {
        Duration time = elapsed();
        return SPINNER.charAt((int) (time.toMillis() / 100 % SPINNER.length())) + " " + subject + activity.phase()
                + "  "
                + time.toMinutes() + String.format(Locale.ROOT, ":%02d", time.toSecondsPart())
                + (usage.total() == 0 ? "" : "  " + Words.count(usage.total(), "token"))
                + "  " + activity.detail();
    }
}
