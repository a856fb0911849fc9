package dev.outpost.gate;

import dev.outpost.document.JobDocument;
import dev.outpost.document.Option;
import dev.outpost.git.Git;
import dev.outpost.git.GitInputs;
import dev.outpost.git.Names;
import dev.outpost.git.Repository;
import dev.outpost.io.Cancellation;
import dev.outpost.io.PathPattern;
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
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps work from landing that changes protected files: those that the job names, and what later runs or the user's Git obey on the host. */
public final class FileGuard implements Gate {
    private static final int MOST_NAMED = 200;

    private final OwnedRun run;
    private final List<PathPattern> patterns;

    /** A protected file that the work changes, by its {@link Git#records path} from the root. */
    private record Changed(String path, boolean byPattern) {}

    public FileGuard(OwnedRun run, JobDocument job) {
        this.run = run;
        patterns = job.read(Option.PROTECT, PathPattern::parse);
    }

    @Override
    public Optional<String> overriddenBy(LandingState.Intent landing) {
        return landing.force() ? Optional.of("with --force, past the guard for protected files") : Optional.empty();
    }

    /** Judges the commits, and the files that go to the checkout. */
    @Override
    public Optional<Objection> judgeWork(Cancellation cancellation) {
        RunRecord record = run.record();
        List<Changed> changed = new ArrayList<>();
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

    private List<Changed> changedByTheAgent(Part part, Repository repository, String from, String to) {
        List<String> changed = repository.changedPaths(from, to);
        if (changed.isEmpty()) {
            return List.of();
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
                .map(FileGuard::asFolder)
                .toList();
        // A link in the place of a folder above a protected file changes that file too.
        Predicate<String> obeyed = path -> {
            String folder = asFolder(Git.readable(path));
            return protectedPaths.stream().anyMatch(other -> folder.startsWith(other) || other.startsWith(folder));
        };
        Predicate<String> named =
                path -> patterns.stream().anyMatch(pattern -> pattern.covers(part.prefix() + Git.readable(path)));
        return part
                .byTheAgent(
                        repository, changed.stream().filter(obeyed.or(named)).toList(), to)
                .stream()
                .map(path -> new Changed(Git.record(part.prefix()) + path, !obeyed.test(path)))
                .toList();
    }

    /** In lower case, since the checkout's disk may not tell the cases apart. */
    private static String asFolder(String path) {
        return path.toLowerCase(Locale.ROOT) + "/";
    }

    private Optional<Objection> objectionTo(List<Changed> changed) {
        if (changed.isEmpty()) {
            return Optional.empty();
        }
        String what = Stream.of(
                        describe(changed, false, "later runs or your Git obey"),
                        describe(changed, true, "the job protects"))
                .flatMap(Optional::stream)
                .collect(Collectors.joining(", and "));
        return Optional.of(new Objection(
                new OutpostException(
                        ErrorCode.PROTECTED_PATH,
                        "The work changes " + what + ", so it did not land.",
                        "Read the change (‹outpost diff " + run.id() + "›), and if you want it: ‹outpost land --force "
                                + run.id() + "›"),
                changed.stream()
                        .map(file -> Git.readable(file.path()))
                        .distinct()
                        .limit(MOST_NAMED)
                        .collect(Collectors.joining(
                                "\n",
                                "You may not change, add, delete or move the files below. Put each back as it is in commit "
                                        + run.record().base().substring(0, 12)
                                        + ", commit that, and do the task without them.\n\n",
                                ""))));
    }

    private static Optional<String> describe(List<Changed> changed, boolean byPattern, String why) {
        List<String> paths = changed.stream()
                .filter(file -> file.byPattern() == byPattern)
                .map(Changed::path)
                .distinct()
                .toList();
        return paths.isEmpty() ? Optional.empty() : Optional.of(Names.few(paths) + ", which " + why);
    }
}
