package dev.outpost.gate;

import static java.util.Objects.requireNonNull;

import dev.outpost.git.History;
import dev.outpost.git.Names;
import dev.outpost.git.Repository;
import dev.outpost.io.Cancellation;
import dev.outpost.landing.Gate;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.state.LandingState;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Part;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Keeps the user's untracked files and pending edits on the machine, where an agent that was given them has committed them. */
public record PendingFilesGuard(OwnedRun run) implements Gate {
    @Override
    public Optional<Objection> judgeWork(Cancellation cancellation) {
        return Optional.empty();
    }

    @Override
    public Optional<Objection> judgePush(Move move) {
        Part root = move.part();
        Repository repository = run.repository();
        Set<String> pending = root.pending()
                .map(edits -> Set.copyOf(
                        repository.changedPaths(requireNonNull(root.before()).head(), edits)))
                .orElse(Set.of());
        List<String> taken = pending.isEmpty()
                ? List.of()
                : History.touchedPaths(repository, move.from(), move.to()).stream()
                        .filter(pending::contains)
                        .toList();
        return taken.isEmpty()
                ? Optional.empty()
                : Optional.of(Objection.rejection(new OutpostException(
                        ErrorCode.PROTECTED_PATH,
                        "The commits hold files that were untracked or had pending edits in your checkout, so they were not pushed: "
                                + Names.few(taken) + ".",
                        "Read them (git log -p " + move.from().substring(0, 12) + ".."
                                + move.to().substring(0, 12) + "), and if they may leave: ‹outpost push --force "
                                + run.id() + "›")));
    }

    @Override
    public Optional<String> overriddenBy(LandingState.Intent landing) {
        return landing.force()
                ? Optional.of("with --force, although it holds files that you had not committed")
                : Optional.empty();
    }
}
