package dev.outpost.store;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Status;
import dev.outpost.state.RunRecord;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The later run that answers for an earlier one's work: it has delivered that work, or is still running. One that went wrong is
 * none, since the user may prefer the earlier work to what it made of that.
 *
 * @param branch where it puts the work; absent if it began on a detached checkout, or has been pruned
 */
public record Heir(String id, boolean delivered, @Nullable String branch) {
    public static Optional<Heir> of(RunStore store, RunRecord record) {
        String id = record.leftover().continuedBy();
        if (id == null) {
            return Optional.empty();
        }
        RunRecord later = store.observe(id).orElse(null);
        if (later == null) {
            // Pruning takes a run out of its chain, unless it had delivered the work.
            return Optional.of(new Heir(id, true, null));
        }
        boolean delivered = later.landing().landed() != null;
        return delivered || later.status() == Status.RUNNING
                ? Optional.of(new Heir(id, delivered, later.plan().target()))
                : of(store, later);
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
