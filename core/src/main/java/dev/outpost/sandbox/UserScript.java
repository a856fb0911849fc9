package dev.outpost.sandbox;

import dev.outpost.event.Event;
import dev.outpost.io.Cancellation;
import dev.outpost.io.Exits;
import dev.outpost.io.Lines;
import dev.outpost.io.Tail;
import dev.outpost.provider.Command;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.store.EventLog;
import dev.outpost.workspace.Guest;
import java.util.Map;

/** A shell command of the user's that runs in the workspace, with its output shown as it comes. */
public final class UserScript {
    private final EventLog events;
    private final String kind;
    private final String script;
    private final Tail output = new Tail();
    private final Tail longOutput = new Tail(20_000);

    /** The kind begins a sentence: "The setup step". */
    public UserScript(EventLog events, String kind, String script) {
        this.events = events;
        this.kind = kind;
        this.script = script;
    }

    public int run(Guest guest, Map<String, String> environment, Cancellation cancellation) {
        try (Lines stdout = lines();
                Lines stderr = lines()) {
            return cancellation.unlessStopped(
                    () -> guest.run(Command.shell(script).with(environment), stdout, stderr));
        } catch (OutpostException e) {
            if (e.code() != ErrorCode.TIMED_OUT) {
                throw e;
            }
            throw e.withMessage(e.message() + " " + name() + " was still running" + Exits.lastOutput(output.text()));
        }
    }

    public String describe(int status) {
        return name() + " " + Exits.describe(status, output.text());
    }

    /** More of the output than {@link #describe} gives. */
    public String longOutput() {
        return longOutput.text();
    }

    private String name() {
        return kind + " `" + script + "`";
    }

    private Lines lines() {
        return new Lines(1 << 16, line -> {
            output.line(line);
            longOutput.line(line);
            events.emit(new Event.Output(line));
        });
    }
}
