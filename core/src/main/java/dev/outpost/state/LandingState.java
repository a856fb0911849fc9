package dev.outpost.state;

import org.jspecify.annotations.Nullable;

/**
 * How far the work has got towards a branch.
 *
 * @param intent present while a branch or the checkout is being changed, so that recovery can finish that
 * @param refusedMerge the commit of the user's branch whose merge with the work had a conflict, or did not pass
 * @param mergedIn a commit of the user's branch that was merged in the workspace, until the agent has committed that merge
 * @param landed the agent's last commit that is on the run's target branch
 * @param integratedInto the branch that the work was merged into, if that is not the one it was made on
 */
public record LandingState(
        @Nullable Intent intent,
        @Nullable String refusedMerge,
        @Nullable String mergedIn,
        @Nullable String landed,
        @Nullable String integratedInto) {
    static final LandingState NONE = new LandingState(null, null, null, null, null);

    /**
     * One landing.
     *
     * @param target absent for a run that began on a detached checkout
     * @param onRequest whether the user asked for it after the run
     */
    public record Intent(@Nullable String target, boolean onRequest, boolean noVerify, boolean force) {}
}
