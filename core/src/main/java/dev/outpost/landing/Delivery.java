package dev.outpost.landing;

import dev.outpost.io.Cancellation;
import dev.outpost.state.LandingState;
import dev.outpost.store.OwnedRun;

/** Takes work that has passed the gates somewhere else than to the user's branch. It replaces the merge, and follows the move of a named branch. */
public interface Delivery {
    /** Records that the delivery is due, so that a run which dies before it has not succeeded. */
    void describe(OwnedRun run);

    /** Has the gates judge what would leave, and delivers it. Doing it again repeats nothing. */
    void deliver(OwnedRun run, Gates gates, LandingState.Intent overrides, Cancellation cancellation);
}
