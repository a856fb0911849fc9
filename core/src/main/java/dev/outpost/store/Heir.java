package dev.outpost.store;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Status;
import dev.outpost.state.Review;
import dev.outpost.state.RunRecord;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The later run that answers for an earlier one's work: it has delivered that work, is still running, or has it ready for a person. One that went wrong is
 * none, since the user may prefer the earlier work to what it made of that.
 *
 * @param ready whether it is held, or has pushed the work
 * @param branch where it puts the work; absent if it began on a detached checkout, or has been pruned
 */
public record Heir(
        String id,
        boolean delivered,
        boolean ready,
        @Nullable String branch) {
    public static Optional<Heir> of(RunStore store, RunRecord record) {
        String id = record.leftover().continuedBy();
        if (id == null) {
            return Optional.empty();
        }
        RunRecord later = store.observe(id).orElse(null);
        if (later == null) {
            // Pruning takes a run out of its chain, unless it had delivered the work.
            return Optional.of(new Heir(id, true, false, null));
        }
        boolean delivered = later.landing().landed() != null;
        if (delivered || later.status() == Status.RUNNING) {
            return Optional.of(new Heir(id, delivered, false, later.plan().target()));
        }
        boolean ready = later.review() == Review.HELD
                || (later.review() == Review.NONE && later.isPushed() && later.status() == Status.SUCCEEDED);
        return of(store, later)
                .or(() -> ready
                        ? Optional.of(new Heir(id, false, true, later.plan().target()))
                        : Optional.empty());
    }

    /** Says why the earlier run's work is not to be had from that run. */
    public OutpostException refusal(String earlier) {
        return new OutpostException(
                ErrorCode.INVALID_INPUT,
                "Run " + id + " took over the work of run " + earlier + (delivered ? ", and delivered it." : "."),
                branch == null && delivered
                        ? "To have the earlier work all the same: ‹outpost export " + earlier + "›"
                        : "See how it stands: ‹outpost show " + id + "›");
    }
}
