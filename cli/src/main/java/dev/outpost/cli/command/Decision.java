package dev.outpost.cli.command;

import dev.outpost.cli.output.GroupSummary;
import dev.outpost.cli.output.Progress;
import dev.outpost.event.Event;
import dev.outpost.json.GroupResultJson;
import dev.outpost.json.ResultJson;
import dev.outpost.result.GroupResult;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.Groups;
import dev.outpost.run.Runs;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/** Lands, pushes or discards the run or the group that the user has named, with the progress on stderr. */
record Decision(
        String finishing,
        BiFunction<Runs, Consumer<Event>, Result> onRun,
        Function<Result, String> summary,
        BiFunction<Groups, Consumer<Event>, GroupResult> onGroup) {

    int run(Invocation invocation, String name) {
        boolean isGroup = invocation.group(name).isPresent();
        Runnable print;
        try (Progress progress = Progress.on(invocation.terminal())) {
            print = invocation.finish(
                    finishing, () -> isGroup ? ofGroup(invocation, progress) : ofRun(invocation, progress));
        } catch (OutpostException e) {
            // A run's summary would only hide the reason.
            invocation
                    .terminal()
                    .result(
                            () -> e.group()
                                    .map(group -> GroupResultJson.of(group).set("error", ResultJson.error(e)))
                                    .orElseGet(() -> ResultJson.of(e)),
                            () -> e.group()
                                    .map(group -> GroupSummary.text(group, invocation.directory()))
                                    .orElse(""));
            throw e;
        }
        print.run();
        return 0;
    }

    private Runnable ofRun(Invocation invocation, Progress progress) {
        Result result = onRun.apply(invocation.runs(), progress);
        return () -> invocation.terminal().result(() -> ResultJson.of(result), () -> summary.apply(result));
    }

    private Runnable ofGroup(Invocation invocation, Progress progress) {
        GroupResult result = onGroup.apply(invocation.groups(), progress);
        return () -> invocation.show(result);
    }
}
