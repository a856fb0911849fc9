package dev.outpost.state;

import dev.outpost.git.History;
import dev.outpost.workspace.Part;
import dev.outpost.workspace.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What has come back from the workspace.
 *
 * @param parts the state of each part of the workspace, by its path
 * @param uncommitted a commit with the agent's uncommitted files, if it left any and they are meant for the user's checkout
 * @param moreInSandbox whether the workspace may hold work that is in no ref yet
 */
public record Work(
        Map<String, Snapshot> parts,
        @Nullable String uncommitted,
        List<History.Entry> commits,
        History.Size diff,
        boolean moreInSandbox) {
    static final Work NONE = new Work(Map.of(), null, List.of(), History.Size.NONE, false);

    public Optional<Snapshot> of(Part part) {
        return Optional.ofNullable(parts.get(part.path()));
    }

    public Optional<Snapshot> root() {
        return Optional.ofNullable(parts.get(""));
    }

    Work withMoreInSandbox(boolean more) {
        return new Work(parts, uncommitted, commits, diff, more);
    }
}
