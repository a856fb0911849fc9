package dev.outpost.landing;

import dev.outpost.git.History;
import dev.outpost.git.Repository;
import dev.outpost.io.HostFailures;
import dev.outpost.job.BranchMode;
import dev.outpost.result.OutpostException;
import dev.outpost.settings.StoredJob;
import dev.outpost.state.LandingState;
import dev.outpost.state.RunRecord;
import dev.outpost.store.Chain;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.CommitMarks;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Squashes or signs what a branch is about to get. The files stay those that the gates have judged. */
final class Rewriting {
    private static final int MOST_SUBJECTS = 100;

    private final OwnedRun run;
    private final LandingState.Intent intent;
    private LandingState.@Nullable Copy made;

    Rewriting(OwnedRun run, LandingState.Intent intent) {
        this.run = run;
        this.intent = intent;
        made = intent.made();
    }

    LandingState.@Nullable Copy made() {
        return made;
    }

    /** Where the branch must move, if an earlier attempt or landing has settled that. No ancestry shows that it holds a copy of the work. */
    Optional<String> settledMove(String from) {
        if (made != null && made.onto().equals(from)) {
            return Optional.of(made.commit());
        }
        return Stream.of(made, earlierCopy())
                        .filter(Objects::nonNull)
                        .anyMatch(copy -> copy.tip().equals(run.record().tip()) && holds(from, copy.commit()))
                ? Optional.of(from)
                : Optional.empty();
    }

    /**
     * The commit from which the work's change is measured, where the branch lacks that commit: it has only a copy of it, or the
     * user wants the run's own change without the history below it.
     */
    Optional<String> missingBase(String from) {
        LandingState.Copy earlier = earlierCopy();
        Optional<String> base = earlier != null && holds(from, earlier.commit())
                ? Optional.of(earlier.tip())
                : intent.squash() ? Optional.of(UsersBranch.startOfWork(run)) : Optional.empty();
        return base.filter(commit -> !holds(from, commit));
    }

    /** The commit that takes the place of {@code to}. With a {@link #missingBase} it is always a single one. */
    String apply(String from, String to) {
        boolean squash = intent.squash() || missingBase(from).isPresent();
        if (!squash && !intent.sign()) {
            return to;
        }
        Repository repository = run.repository();
        String tip = run.record().tip();
        repository.updateRefs(List.of("update " + run.plan().ref("original") + " " + tip));
        try {
            String commit = Merging.pinned(
                    run,
                    repository,
                    List.of(from, to),
                    writer -> squash ? squashed(writer, from, to) : signed(writer, from, to));
            made = new LandingState.Copy(tip, from, commit);
            return commit;
        } catch (OutpostException e) {
            throw !intent.sign() || HostFailures.isFullDisk(e.message())
                    ? e
                    : e.withMessage("The commits could not be signed: " + e.message())
                            .withRemedy("Unlock your key in its agent, and try again: ‹outpost land " + run.id()
                                    + "›\nOr do without: ‹outpost land --no-sign " + run.id() + "›");
        }
    }

    private String squashed(Repository writer, String from, String to) {
        CommitMarks marks = CommitMarks.of(StoredJob.forTheWork(run), run.plan());
        return marks.withSignature(intent.sign())
                .apply(writer, writer.commit(to + "^{tree}", squashMessage(writer, from), from), List.of(from));
    }

    /** A single commit keeps its message. Several get the title of the first brief, over their subjects. */
    private String squashMessage(Repository repository, String from) {
        RunRecord record = run.record();
        List<History.Entry> commits =
                History.commits(repository, missingBase(from).orElse(from), record.tipOnOwnBranch());
        if (commits.size() == 1) {
            return repository
                    .git()
                    .text(
                            "rev-list",
                            "-1",
                            "--no-commit-header",
                            "--encoding=UTF-8",
                            "--format=%B",
                            commits.get(0).oid(),
                            "--")
                    .strip();
        }
        String title = Chain.of(run).sameWork().first().identity().title();
        return (title.isEmpty() ? commits.get(0).subject() : title) + "\n"
                + commits.stream()
                        .limit(MOST_SUBJECTS)
                        .map(commit -> "\n* " + commit.subject())
                        .collect(Collectors.joining());
    }

    /** Commits that are on the run's named branch or on a remote keep their ids, and the signature goes on their merge. */
    private String signed(Repository writer, String from, String to) {
        RunRecord record = run.record();
        List<String> kept = new ArrayList<>(List.of(from));
        if (record.plan().mode() == BranchMode.Kind.NAMED) {
            writer.resolve("refs/heads/" + record.plan().target()).ifPresent(kept::add);
        }
        if (record.push() != null) {
            kept.addAll(record.push().sent());
        }
        CommitMarks signature = CommitMarks.NONE.withSignature(true);
        String commit = signature.apply(writer, to, kept);
        return !commit.equals(to)
                ? commit
                : signature.apply(
                        writer,
                        writer.commit(
                                to + "^{tree}",
                                "Merge branch '" + record.plan().root().branch() + "'",
                                from,
                                to),
                        List.of(from, to));
    }

    /** The newest copy on this branch of the work, or of the part of it that an earlier run of the chain made. */
    private LandingState.@Nullable Copy earlierCopy() {
        RunRecord record = run.record();
        return intent.target() == null
                ? null
                : Chain.of(run).runs().stream()
                        .map(each -> each.landing().copies().get(intent.target()))
                        .filter(copy -> copy != null && holds(record.tip(), copy.tip()))
                        .reduce((older, newer) -> holds(newer.tip(), older.tip()) ? newer : older)
                        .orElse(null);
    }

    /** Git may have collected a copy that no branch kept. */
    private boolean holds(String branchAt, String commit) {
        return run.repository().resolve(commit).isPresent() && run.repository().isAncestor(commit, branchAt);
    }
}
