package dev.outpost.cli.output;

import dev.outpost.event.Event;
import dev.outpost.event.Phase;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.run.Runs;
import java.util.Optional;
import java.util.function.Consumer;

/** What a run is doing, from its events so far. */
public final class Activity implements Consumer<Event> {
    private volatile Phase phase = Phase.STARTING;
    private volatile String detail = "";

    /** Empty unless the run is running. */
    public static Optional<Activity> of(Result run, Runs runs) {
        if (run.status() != Status.RUNNING) {
            return Optional.empty();
        }
        Activity activity = new Activity();
        runs.log(run.id(), activity);
        return Optional.of(activity);
    }

    @Override
    public void accept(Event event) {
        if (event instanceof Event.Text text) {
            detail = text.text();
        } else if (event instanceof Event.Output output) {
            detail = output.line();
        } else if (event instanceof Event.ToolStarted tool) {
            detail = describe(tool);
        } else if (event instanceof Event.ToolFinished) {
            detail = "";
        } else if (event instanceof Event.PhaseStarted started) {
            phase = started.phase();
            detail = "";
        }
    }

    static String describe(Event.ToolStarted tool) {
        return tool.name() + ": " + Printable.line(tool.detail());
    }

    String phase() {
        return Words.phase(phase);
    }

    /** The tool call that is under way, or the last line of text or output in this phase. It may be empty. */
    String detail() {
        return Printable.line(detail);
    }
}
