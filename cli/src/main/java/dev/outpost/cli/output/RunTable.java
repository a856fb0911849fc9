package dev.outpost.cli.output;

import dev.outpost.json.ResultJson;
import dev.outpost.result.Result;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Runs as a table, one to a row. */
public final class RunTable {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT).withZone(ZoneId.systemDefault());

    private RunTable() {}

    public static String of(List<Result> runs) {
        return of(runs, RunTable::work);
    }

    public static String ofDeleted(List<Result> runs) {
        return of(runs, run -> "deleted");
    }

    private static String of(List<Result> runs, Function<Result, String> work) {
        Table table = new Table(List.of("Run", "Started", "Status", "Work", "Repository", "Title"));
        for (Result run : runs) {
            table.add(List.of(
                    run.id(),
                    TIME.format(run.startedAt()),
                    ResultJson.name(run.status()),
                    work.apply(run),
                    String.valueOf(run.repository().getFileName()),
                    run.title()));
        }
        return table.toString();
    }

    private static String work(Result run) {
        if (run.needsRecovery()) {
            return "needs recovery";
        }
        if (run.continuedBy().isPresent()) {
            return "continued by " + run.continuedBy().get();
        }
        if (run.recoveryRef().isPresent()) {
            return "kept in a ref";
        }
        return run.commits().isEmpty() ? "" : Words.count(run.commits().size(), "commit");
    }
}
