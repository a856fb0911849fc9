package dev.outpost.landing;

import dev.outpost.io.Cancellation;
import dev.outpost.result.OutpostException;
import dev.outpost.state.LandingState;
import dev.outpost.state.RunRecord;
import dev.outpost.workspace.Guest;
import dev.outpost.workspace.Part;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A rule that work must pass before it reaches a branch. A gate passes it, sends it back to the agent, holds it, or rejects it. */
public interface Gate {
    /**
     * Why work did not pass.
     *
     * @param feedback what to tell an agent that is sent back; absent if another turn cannot mend it
     */
    record Objection(OutpostException failure, @Nullable String feedback) {
        public static Objection rejection(OutpostException failure) {
            return new Objection(failure, null);
        }
    }

    /**
     * A branch that is about to move.
     *
     * @param to the agent's commit, or its merge with {@code from}
     * @param asTheAgentLeftIt whether that commit has exactly the agent's files
     */
    record Move(Part part, String branch, String from, String to, boolean asTheAgentLeftIt) {}

    /** A sandbox in which a gate can run commands. */
    interface Site {
        /** Calls the function with a directory that holds exactly this commit. */
        <T> T at(String commit, Cancellation cancellation, Function<Guest, T> work);

        /** The job's variables. */
        Map<String, String> environment();

        /** Whether the agent is still at hand. If it is not, only what would reach the branch is worth judging. */
        boolean hasAgent();
    }

    /** Adds to the record what this gate demands, so that later owners demand it too. */
    default RunRecord describe(RunRecord record) {
        return record;
    }

    /** Judges the work that was collected. */
    Optional<Objection> judgeWork(Cancellation cancellation);

    /** Judges what would reach a branch. It is asked before every move, under the landing lock. */
    default Optional<Objection> judgeMove(Move move, Cancellation cancellation) {
        return Optional.empty();
    }

    /** Judges, besides that, commits that are about to leave the machine. */
    default Optional<Objection> judgePush(Move move) {
        return Optional.empty();
    }

    /** If the user's options override this gate, the end of the record's note: "with --force, past the guard". */
    Optional<String> overriddenBy(LandingState.Intent landing);

    /** Whether work that has passed every gate waits for a person. */
    default boolean holds() {
        return false;
    }

    default boolean needsSandbox() {
        return false;
    }

    /** Whether kept commits must get no branch, from which they could be pushed. Called whenever a run ends. */
    default boolean forbidsBranch() {
        return false;
    }
}
