package dev.outpost.state;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How far the work has got towards a branch.
 *
 * @param intent present while a branch or the checkout is being changed, so that recovery can finish that
 * @param refusedMerge the commit of the user's branch whose merge with the work had a conflict, or did not pass
 * @param mergedIn a commit of the user's branch that was merged in the workspace, until the agent has committed that merge
 * @param landed the agent's last commit that is on the run's target branch, itself or as a copy
 * @param integratedInto the branch that the work was merged into, if that is not the one it was made on
 * @param copies by branch, what it got in place of the agent's own commits
 */
public record LandingState(
        @Nullable Intent intent,
        @Nullable String refusedMerge,
        @Nullable String mergedIn,
        @Nullable String landed,
        @Nullable String integratedInto,
        Map<String, Copy> copies) {
    static final LandingState NONE = new LandingState(null, null, null, null, null, Map.of());

    public LandingState {
        copies = Objects.requireNonNullElse(copies, Map.of());
    }

    /**
     * One landing.
     *
     * @param target absent for a run that began on a detached checkout
     * @param onRequest whether the user asked for it after the run
     * @param made the squashed or signed commit that the branch moves to. Making it again would give it another id.
     */
    public record Intent(
            @Nullable String target,
            boolean onRequest,
            boolean noVerify,
            boolean force,
            boolean squash,
            boolean sign,
            @Nullable Copy made) {
        /** The landing with which a run ends: it overrides no gate, and takes the commits as they are. */
        public static Intent ofRun(@Nullable String target) {
            return new Intent(target, false, false, false, false, false, null);
        }

        public Intent withMade(@Nullable Copy copy) {
            return new Intent(target, onRequest, noVerify, force, squash, sign, copy);
        }
    }

    /**
     * Squashed or signed work.
     *
     * @param tip the agent's commit that it stands for
     * @param onto where the branch was before
     */
    public record Copy(String tip, String onto, String commit) {}

    LandingState attempting(@Nullable Intent intent, @Nullable String refusedMerge) {
        return new LandingState(intent, refusedMerge, mergedIn, landed, integratedInto, copies);
    }

    LandingState merging(@Nullable String mergedIn, @Nullable String landed) {
        return new LandingState(null, null, mergedIn, landed, integratedInto, copies);
    }

    /** For a run that resumes another, whose commits it may have below its own. */
    LandingState after(LandingState earlier) {
        return new LandingState(intent, refusedMerge, mergedIn, landed, integratedInto, earlier.copies);
    }

    LandingState done(String tip, @Nullable String into) {
        Map<String, Copy> all = new TreeMap<>(copies);
        if (intent != null && intent.made() != null) {
            all.put(requireNonNull(intent.target()), intent.made());
        }
        return new LandingState(null, null, mergedIn, tip, into == null ? integratedInto : into, all);
    }
}
