package dev.outpost.gate;

import dev.outpost.git.History;
import dev.outpost.git.Repository;
import dev.outpost.io.Cancellation;
import dev.outpost.job.BranchMode;
import dev.outpost.landing.Gate;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.state.LandingState;
import dev.outpost.store.Chain;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Part;
import dev.outpost.workspace.Snapshot;
import java.util.Optional;

/** Keeps work from landing that changes more lines than the job allows. */
public record SizeGuard(OwnedRun run, int most) implements Gate {
    @Override
    public Optional<String> overriddenBy(LandingState.Intent landing) {
        return landing.force()
                ? Optional.of("with --force, past the limit of " + most + " changed lines")
                : Optional.empty();
    }

    @Override
    public Optional<Objection> judgeWork(Cancellation cancellation) {
        long lines = run.plan().parts().stream()
                .mapToLong(part -> run.record()
                        .work()
                        .of(part)
                        .map(work -> lines(part, work))
                        .orElse(0L))
                .sum();
        if (lines <= most) {
            return Optional.empty();
        }
        return Optional.of(new Objection(
                new OutpostException(
                        ErrorCode.DIFF_TOO_LARGE,
                        "The work adds and deletes " + lines + " lines, and the limit is " + most
                                + ", so it did not land.",
                        "Read the change (‹outpost diff " + run.id() + "›), and if you want it: ‹outpost land --force "
                                + run.id() + "›"),
                "Your work adds and deletes " + lines + " lines since commit "
                        + base(run.plan().root()).substring(0, 12) + ", and the limit is " + most
                        + ". Make the change smaller, and commit."));
    }

    /** The runs of a chain on one named branch count together, as they reach the user's branch together. */
    private String base(Part part) {
        return part.path().isEmpty() && run.plan().mode() == BranchMode.Kind.NAMED
                ? Chain.of(run).base()
                : run.record().base(part);
    }

    /** The user's pending edits are not the agent's lines, even if it has committed them. */
    private long lines(Part part, Snapshot work) {
        Repository repository = run.open(part);
        String base = base(part);
        long committed = History.lines(repository, base, work.tip());
        return run.plan().mode() != BranchMode.Kind.CURRENT
                ? committed
                : Math.max(
                        History.lines(repository, part.given(), work.files()),
                        committed - History.lines(repository, base, part.given()));
    }
}
