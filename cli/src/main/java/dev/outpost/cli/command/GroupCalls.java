package dev.outpost.cli.command;

import dev.outpost.cli.option.GroupFlags;
import dev.outpost.cli.output.GroupProgress;
import dev.outpost.cli.output.GroupSummary;
import dev.outpost.cli.output.Terminal;
import dev.outpost.io.Scripts;
import dev.outpost.job.GroupOptions;
import dev.outpost.json.GroupResultJson;
import dev.outpost.result.GroupResult;
import dev.outpost.result.OutpostException;
import dev.outpost.store.GroupStore;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** Runs a speculation or a batch with its progress on stderr, and prints its result however it ends. Or detaches it. */
record GroupCalls(
        String kind,
        Function<GroupOptions, GroupResult> work,
        Function<GroupOptions, GroupResult> detach,
        Function<GroupResult, JsonNode> json) {

    int run(Invocation invocation, GroupFlags flags, GroupOptions.Builder group) {
        Terminal terminal = invocation.terminal();
        String name = flags.name().orElseGet(() -> GroupStore.newName(kind));
        flags.applyTo(group.name(name));
        if (flags.detaches()) {
            GroupResult started = invocation.finish("handing the " + kind + " over", () -> detach.apply(group.build()));
            terminal.result(() -> GroupResultJson.of(started), started::name);
            terminal.say(
                    "The " + kind + " is running in the background. Wait for it: outpost wait " + Scripts.quote(name));
            return 0;
        }
        GroupResult result;
        try (GroupProgress progress = GroupProgress.on(terminal, "The " + kind + "'s name is " + name + ".")) {
            GroupOptions options = group.listener(progress).build();
            result = invocation.finish("saving the work", () -> work.apply(options));
        } catch (OutpostException e) {
            e.group().ifPresent(partial -> print(invocation, partial));
            throw e;
        }
        print(invocation, result);
        return 0;
    }

    private void print(Invocation invocation, GroupResult result) {
        invocation.terminal().result(() -> json.apply(result), () -> GroupSummary.text(result, invocation.directory()));
    }
}
