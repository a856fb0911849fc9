package dev.outpost.cli.command;

import dev.outpost.cli.output.GroupProgress;
import dev.outpost.cli.output.GroupSummary;
import dev.outpost.job.GroupOptions;
import dev.outpost.result.Failure;
import dev.outpost.result.GroupResult;
import dev.outpost.result.OutpostException;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** Runs a speculation or a batch with its progress on stderr, and prints its result however it ends. */
final class Groups {
    private Groups() {}

    static int run(
            Invocation invocation,
            GroupOptions.Builder group,
            Function<GroupOptions, GroupResult> work,
            BiFunction<GroupResult, Optional<Failure>, JsonNode> json) {
        GroupResult result;
        try (GroupProgress progress = GroupProgress.on(invocation.terminal())) {
            GroupOptions options = group.listener(progress).build();
            result = invocation.finish("saving the work", () -> work.apply(options));
        } catch (OutpostException e) {
            e.group()
                    .ifPresent(partial -> invocation
                            .terminal()
                            .result(
                                    () -> json.apply(partial, Optional.of(e)),
                                    () -> GroupSummary.text(partial, invocation.directory())));
            throw e;
        }
        invocation
                .terminal()
                .result(
                        () -> json.apply(result, Optional.empty()),
                        () -> GroupSummary.text(result, invocation.directory()));
        return 0;
    }
}
