package dev.outpost.state;

import org.jspecify.annotations.Nullable;

/**
 * What a run leaves that is on no branch.
 *
 * @param recoveryRef holds all the work that did not land
 * @param keptUncommitted whether that ref has uncommitted files which are not in the checkout
 * @param changedPendingEdits whether the agent changed files in which the user had pending edits
 * @param continuedBy the later run that took this work over
 */
public record Leftover(
        @Nullable String recoveryRef,
        boolean keptUncommitted,
        boolean changedPendingEdits,
        @Nullable String continuedBy) {
    static final Leftover NONE = new Leftover(null, false, false, null);
}
