package dev.outpost.cli.output;

import dev.outpost.event.Event;
import dev.outpost.io.Durations;
import java.util.List;
import java.util.function.Consumer;

/** Shows a run's events on stderr: under a status line on a terminal, as plain lines elsewhere. */
public final class Progress implements Consumer<Event>, AutoCloseable {
    private static final int BURST = 200;
    private static final long NANOS_PER_LINE = 100_000_000;

    private final Terminal terminal;
    private final StatusLine status = new StatusLine();
    private final Runnable stopDrawing;
    private long quota = BURST * NANOS_PER_LINE;
    private long quotaTime = System.nanoTime();
    private long skipped;

    private Progress(Terminal terminal) {
        this.terminal = terminal;
        stopDrawing = terminal.keepDrawing(() -> List.of(status.text("")));
    }

    public static Progress on(Terminal terminal) {
        return new Progress(terminal);
    }

    @Override
    public synchronized void accept(Event event) {
        status.accept(event);
        if (event instanceof Event.Text text) {

            if (!terminal.isLive()) {
                detail(text.text());
            }
        } else if (event instanceof Event.Output output) {

            detail(output.line());
        } else if (event instanceof Event.ToolStarted tool) {
            detail(Activity.describe(tool));
        } else if (event instanceof Event.EgressRefused refused) {
            terminal.say(refused.message());
        } else if (event instanceof Event.Notice notice) {
            terminal.say(notice.message());
        } else if (event instanceof Event.RunStarted run) {
            terminal.say("Run " + run.id());
        } else if (event instanceof Event.PhaseStarted started) {
            reportSkipped();

            if (!terminal.isLive()) {
                terminal.say("[" + Durations.measured(status.elapsed()) + "] " + Words.phase(started.phase()));
            }
        }
    }

    @Override
    public synchronized void close() {
        stopDrawing.run();
        reportSkipped();
    }

    /** After a burst, ten lines a second are shown, so that a flood neither fills a log nor slows the run. */
    private void detail(String line) {
        long now = System.nanoTime();
        quota = Math.min(BURST * NANOS_PER_LINE, quota + (now - quotaTime));
        quotaTime = now;
        if (quota < NANOS_PER_LINE) {
            skipped++;
            return;
        }
        quota -= NANOS_PER_LINE;
        reportSkipped();
        terminal.say("  " + Printable.line(line));
    }

    private void reportSkipped() {
        if (skipped > 0) {
            terminal.say("  (" + Words.count(skipped, "line") + " not shown)");
            skipped = 0;
        }
    }
}
