package dev.outpost.cli.output;

import dev.outpost.result.Commit;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.result.Usage;
import dev.outpost.run.RunChain;
import dev.outpost.run.Runs;
import java.time.Duration;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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
                    Words.status(run),
                    work.apply(run),
                    String.valueOf(run.repository().getFileName()),
                    title(run)));
        }
        return table.toString();
    }

    /** One row for each piece of work, however often it was resumed, and then their sum. */
    public static String withTotal(List<RunChain> chains, Runs recorded) {
        Table table = new Table(List.of(
                "Run", "Started", "Status", "Work", "Branch", "Group or name", "Time", "Cost", "Repository", "Title"));
        // Two resumptions of one run share it.
        Map<String, Result> runs = new HashMap<>();
        for (RunChain chain : chains) {
            Result run = chain.latest();
            Result first = chain.runs().get(0);
            chain.runs().forEach(each -> runs.put(each.id(), each));
            table.add(List.of(
                    run.id() + (chain.runs().size() > 1 ? " (" + chain.runs().size() + " runs)" : ""),
                    TIME.format(run.startedAt()),
                    Words.status(run),
                    Activity.of(run, recorded).map(Activity::phase).orElseGet(() -> work(run)),
                    run.deliveredTo()
                            .or(run::pushedTo)
                            .orElse(
                                    run.commits().isEmpty()
                                                    || run.status() == Status.DISCARDED
                                                    || run.status() == Status.HELD
                                            ? ""
                                            : run.branch()),
                    run.group().or(first::name).orElse(""),
                    Words.time(chain.duration()),
                    Words.cost(chain.usage()),
                    String.valueOf(run.repository().getFileName()),
                    Words.shortened(title(first), 50)));
        }
        return table.withoutEmptyColumns() + "\nIn all: "
                + Words.totals(
                        runs.values().stream().map(Result::duration).reduce(Duration.ZERO, Duration::plus),
                        runs.values().stream().map(Result::usage).reduce(Usage.NONE, Usage::plus))
                + ".";
    }

    /** A command that was given no brief is known by its task's label, or by its first commit. */
    private static String title(Result run) {
        return !run.title().isEmpty()
                ? run.title()
                : run.label()
                        .or(() -> run.commits().stream().findFirst().map(Commit::subject))
                        .orElse("");
    }

    private static String work(Result run) {
        if (run.needsRecovery()) {
            return "needs recovery";
        }
        if (run.continuedBy().isPresent()) {
            return "continued by " + run.continuedBy().get();
        }
        String commits =
                run.commits().isEmpty() ? "" : Words.count(run.commits().size(), "commit");
        if (run.recoveryRef().isEmpty()
                || run.status() == Status.HELD
                || run.status() == Status.DISCARDED
                || run.pushedTo().isPresent()) {
            return commits;
        }
        if (run.deliveredTo().isPresent()) {
            return commits + (run.keptUncommitted() ? ", and uncommitted files" : "");
        }
        return (!commits.isEmpty() ? commits : run.keptUncommitted() ? "uncommitted files" : "other work")
                + ", not merged";
    }
}
