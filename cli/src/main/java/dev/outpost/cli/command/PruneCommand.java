package dev.outpost.cli.command;

import dev.outpost.cli.output.RunTable;
import dev.outpost.cli.output.Words;
import dev.outpost.io.Durations;
import dev.outpost.io.Json;
import dev.outpost.json.ResultJson;
import dev.outpost.result.Result;
import dev.outpost.run.Retention;
import dev.outpost.run.Runs;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

/** Deletes old runs. */
@Command(
        description = {
            "Delete old runs. Work that never landed is kept.",
            "It also deletes the spare work trees that speed up runs in large repositories."
        },
        footer = {"outpost prune --dry-run", "outpost prune --older-than 30d"})
public final class PruneCommand extends Subcommand {
    @Option(names = "--dry-run", description = "List the runs, and delete nothing.")
    private boolean dryRun;

    @Option(
            names = "--older-than",
            paramLabel = "TIME",
            description = "Delete runs that ended longer ago than this. Default: 14d")
    private @Nullable String olderThan;

    @Option(
            names = "--include-unlanded",
            description = "Also delete work that exists nowhere else, and sandboxes that were kept for recovery.")
    private boolean includeUnlanded;

    /** It may be about to delete them, so it mentions those that are left afterwards. */
    @Override
    public boolean mentionsAbandonedRuns() {
        return false;
    }

    @Override
    public int run(Invocation invocation) {
        Retention old = olderThan == null ? Retention.standard() : Retention.olderThan(Durations.parse(olderThan));
        Retention retention = includeUnlanded ? old.includingUnlanded() : old;
        Runs runs = invocation.runs();
        List<Result> candidates = runs.prunable(old.includingUnlanded());
        List<Result> pruned = dryRun ? runs.prunable(retention) : runs.prune(retention);
        Set<String> ids = pruned.stream().map(Result::id).collect(Collectors.toSet());
        List<Result> kept =
                candidates.stream().filter(run -> !ids.contains(run.id())).toList();
        invocation.terminal().result(() -> document(pruned, kept), () -> text(pruned, kept));
        invocation.mentionAbandonedRuns();
        return 0;
    }

    private ObjectNode document(List<Result> pruned, List<Result> kept) {
        return Json.object()
                .put("dryRun", dryRun)
                .set("pruned", ResultJson.of(pruned))
                .set("kept", ResultJson.of(kept));
    }

    private String text(List<Result> pruned, List<Result> kept) {
        String text = (pruned.isEmpty() ? "" : (dryRun ? RunTable.of(pruned) : RunTable.ofDeleted(pruned)) + "\n")
                + (dryRun ? "Would delete " : "Deleted ") + Words.count(pruned.size(), "run") + ".";
        if (kept.isEmpty() || includeUnlanded) {
            return text;
        }
        return text + "\n" + (dryRun ? "Would keep " : "Kept ") + Words.count(kept.size(), "old run")
                + " with work that may exist nowhere else, or in a batch that is not finished. To delete that too, add --include-unlanded.";
    }
}
