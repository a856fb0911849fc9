package dev.outpost.cli.option;

import dev.outpost.cli.settings.Key;
import dev.outpost.cli.settings.Layer;
import dev.outpost.cli.settings.Settings;
import dev.outpost.cli.settings.Value;
import dev.outpost.job.BranchMode;
import dev.outpost.provider.Placement;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The choice of branch mode. */
final class BranchOptions {
    @Option(
            names = "--branch-mode",
            paramLabel = "current|integrate",
            description =
                    "current: work on a copy of your checkout, then update it. integrate: work on a new branch, then merge it.")
    private @Nullable String mode;

    @Option(names = "--branch", paramLabel = "NAME", description = "Work on this branch, and merge nothing.")
    private @Nullable String branch;

    @Option(names = "--from", paramLabel = "REV", description = "Where a new --branch starts. Default: HEAD")
    private @Nullable String from;

    @Option(
            names = "--in-place",
            negatable = true,
            description = "Let the agent edit your live checkout, ignored files included.")
    private @Nullable Boolean inPlace;

    void addTo(Layer flags) {
        boolean asked = Boolean.TRUE.equals(inPlace);
        flags.set(Key.BRANCH_MODE, branch != null ? null : mode == null && asked ? "current" : mode)
                .set(Key.IN_PLACE, inPlace);
    }

    /** Empty leaves the choice to the provider's placement. */
    Optional<BranchMode> branchMode(Settings settings, Placement placement) {
        Optional<BranchMode> chosen = chosen(settings);
        boolean current = chosen.map(it -> it.kind() == BranchMode.Kind.CURRENT).orElse(placement != Placement.REMOTE);
        if (Boolean.TRUE.equals(inPlace) && !current) {
            throw Mistakes.usage(
                    "--in-place works on the branch that is checked out, so it goes with no other branch mode.",
                    "Give one of them.");
        }
        // In a settings file it is meant for the runs in the current mode.
        return current && settings.isOn(Key.IN_PLACE) ? Optional.of(BranchMode.inPlace()) : chosen;
    }

    private Optional<BranchMode> chosen(Settings settings) {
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
