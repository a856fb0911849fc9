package dev.outpost.gate;

import dev.outpost.git.Git;
import dev.outpost.git.GitInputs;
import dev.outpost.git.Names;
import dev.outpost.git.Repository;
import dev.outpost.io.Cancellation;
import dev.outpost.landing.Gate;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.state.LandingState;
import dev.outpost.state.RunRecord;
import dev.outpost.store.ExposedCheckouts;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Part;
import dev.outpost.workspace.Snapshot;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps work from landing that changes what later runs, or the user's Git, obey on the host. */
public final class SettingsGuard implements Gate {
    private final OwnedRun run;

    public SettingsGuard(OwnedRun run) {
        this.run = run;
    }

    @Override
    public Optional<String> overriddenBy(LandingState.Intent landing) {
        return landing.force()
                ? Optional.of("It was landed with --force, past the guard for protected files.")
                : Optional.empty();
    }

    /** Judges the commits, and the files that go to the checkout. */
    @Override
    public Optional<Objection> judgeWork(Cancellation cancellation) {
        RunRecord record = run.record();
        List<String> changed = new ArrayList<>();
        for (Part part : record.plan().parts()) {
            Snapshot work = record.work().parts().get(part.path());
            if (work != null) {
                Repository repository = run.open(part);
                changed.addAll(changedByTheAgent(part, repository, record.base(part), work.tip()));
                if (record.plan().copiesCheckout() && !work.files().equals(work.tip())) {
                    changed.addAll(changedByTheAgent(part, repository, work.tip(), work.files()));
                }
            }
        }
        return objectionTo(changed);
    }

    /** A merge can undo a change that the user made during the run, and work from a named branch may include earlier runs'. */
    @Override
    public Optional<Objection> judgeMove(Move move, Cancellation cancellation) {
        boolean judged = move.from().equals(run.record().base(move.part())) && move.asTheAgentLeftIt();
        return judged
                ? Optional.empty()
                : objectionTo(changedByTheAgent(move.part(), run.open(move.part()), move.from(), move.to()));
    }

    private static List<String> changedByTheAgent(Part part, Repository repository, String from, String to) {
        List<String> changed = repository.changedPaths(from, to);
        if (changed.isEmpty()) {
            return changed;
        }
        List<String> protectedPaths = Stream.of(
                        part.path().isEmpty() ? ExposedCheckouts.SETTINGS.stream() : Stream.<String>empty(),
                        Stream.of(".lfsconfig"),
                        GitInputs.of(repository).stream()
                                .map(input -> repository
                                        .root()
                                        .relativize(input.path())
                                        .toString()))
                .flatMap(some -> some)
                .map(SettingsGuard::asFolder)
                .toList();
        // A link in the place of a folder above a protected file changes that file too.
        List<String> touched = changed.stream()
                .filter(path -> {
                    String folder = asFolder(Git.readable(path));
                    return protectedPaths.stream()
                            .anyMatch(other -> folder.startsWith(other) || other.startsWith(folder));
                })
                .toList();
        return part.byTheAgent(repository, touched, to).stream()
                .map(path -> Git.record(part.prefix()) + path)
                .toList();
    }

    /** In lower case, since the checkout's disk may not tell the cases apart. */
    private static String asFolder(String path) {
        return path.toLowerCase(Locale.ROOT) + "/";
    }

    private Optional<Objection> objectionTo(List<String> paths) {
        if (paths.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(Objection.rejection(new OutpostException(
                ErrorCode.PROTECTED_PATH,
                "The work changes " + Names.few(new LinkedHashSet<>(paths))
                        + ", which later runs or your Git obey, so it did not land.",
                "Read the change (‹outpost diff " + run.id() + "›), and if you want it: ‹outpost land --force "
                        + run.id() + "›")));
    }
}
