package dev.outpost.cli.command;

import dev.outpost.cli.option.RunArgument;
import dev.outpost.cli.output.EventLines;
import dev.outpost.cli.output.Terminal;
import dev.outpost.event.Event;
import dev.outpost.json.ResultJson;
import dev.outpost.result.Result;
import dev.outpost.run.Runs;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Prints a run's events, one at a time, since a log may be larger than the heap. */
@Command(
        description = "Print what a run's agent said and did.",
        footer = {"# Follow a run until it ends", "outpost logs -f importer"})
public final class LogsCommand extends Subcommand {
    @Mixin
    private RunArgument run;

    @Option(
            names = {"-f", "--follow"},
            description = "Keep printing until the run is over.")
    private boolean follow;

    @Option(names = "--after", paramLabel = "CURSOR", description = "Only the events after the one with this cursor.")
    private long cursor;

    @Override
    public int run(Invocation invocation) {
        Runs runs = invocation.runs();
        String id = runs.get(run.name()).id();
        Terminal terminal = invocation.terminal();
        if (json) {
            printDocument(runs, id, terminal);
            return 0;
        }
        Consumer<Event> print = event -> EventLines.withTime(event).ifPresent(terminal::resultLine);
        if (follow) {
            runs.follow(id, cursor, print);

        } else {
            runs.log(id, cursor, print);
        }
        return 0;
    }

    private void printDocument(Runs runs, String id, Terminal terminal) {
        if (follow) {
            // The document is begun only afterwards, so that a signal during the wait does not cut it.
            runs.follow(id, cursor, event -> {});
        }
        Result result = runs.get(id);
        terminal.largeDocument(document -> {
            document.writeStringProperty("id", id);
            document.writeStringProperty("status", ResultJson.name(result.status()));
            document.writeArrayPropertyStart("events");
            runs.log(id, cursor, event -> document.writeRawValue(event.toJson()));
            document.writeEndArray();
        });
    }
}
