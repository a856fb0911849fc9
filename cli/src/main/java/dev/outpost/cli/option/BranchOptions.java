package dev.outpost.cli.option;

import dev.outpost.cli.settings.Key;
import dev.outpost.cli.settings.Layer;
import dev.outpost.cli.settings.Settings;
import dev.outpost.cli.settings.Value;
import dev.outpost.job.BranchMode;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The choice of branch mode. */
final class BranchOptions {
    @Option(
            names = "--branch-mode",
            paramLabel = "current|integrate",
            description = "current: work in your checkout. integrate: work on a new branch, then merge it.")
    private @Nullable String mode;

    @Option(names = "--branch", paramLabel = "NAME", description = "Work on this branch, and merge nothing.")
    private @Nullable String branch;

    @Option(names = "--from", paramLabel = "REV", description = "Where a new --branch starts. Default: HEAD")
    private @Nullable String from;

    void addTo(Layer flags) {
        flags.set(Key.BRANCH_MODE, branch == null ? mode : null);
    }

    /** Empty leaves the choice to the provider's placement. */
    Optional<BranchMode> branchMode(Settings settings) {
        if (branch != null && mode != null && !mode.equals("named")) {
            throw Mistakes.usage(
                    "--branch is a mode of its own, and does not go with --branch-mode.", "Give one of them.");
        }
        if (branch != null) {
            return Optional.of(from == null ? BranchMode.named(branch) : BranchMode.named(branch, from));
        }
        if (from != null || "named".equals(mode)) {
            throw Mistakes.usage(
                    (from != null ? "--from" : "--branch-mode named") + " needs a branch.", "Add --branch NAME.");
        }
        return settings.one(Key.BRANCH_MODE)
                .map(value -> value.read(text ->
                        Value.either(text, "current", BranchMode.current(), "integrate", BranchMode.integrate())));
    }
}
