package dev.outpost.lifecycle;

import dev.outpost.git.Repository;
import dev.outpost.workspace.Origin;
import org.jspecify.annotations.Nullable;

/**
 * How a run differs as a member of a group.
 *
 * @param repository absent unless the group has opened it for all its runs
 * @param origin absent to start as any run would
 * @param lands whether it lands its work, or only keeps it
 * @param score the script that rates a result which has passed
 * @param takesOver whether it goes on where the resumed run stopped, instead of giving its brief again
 */
public record Terms(
        @Nullable Repository repository,
        @Nullable Origin origin,
        boolean lands,
        @Nullable String score,
        boolean takesOver) {
    static final Terms ALONE = new Terms(null, null, true, null, false);
}
