package dev.outpost.gate;

import dev.outpost.io.Cancellation;
import dev.outpost.landing.Gate;
import dev.outpost.lifecycle.Features;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.state.LandingState;
import dev.outpost.workspace.Plan;
import java.util.Optional;

/** Holds work that has passed every other gate. A person passes it by landing or pushing the run. */
public final class ReviewGate implements Gate {
    @Override
    public boolean holds() {
        return true;
    }

    @Override
    public Optional<Objection> judgeWork(Cancellation cancellation) {
        return Optional.empty();
    }

    @Override
    public Optional<String> overriddenBy(LandingState.Intent landing) {
        return Optional.empty();
    }

    /** Refuses a job whose work could not be held. */
    public static void requirePossible(Plan plan, Features.Use use) {
        if (plan.inPlace() || use instanceof Features.Use.Open) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    (plan.inPlace()
                                    ? "A run in place changes your checkout as it goes"
                                    : "A sandbox that stays open lands when its caller says so")
                            + ", so its work cannot be held for review.",
                    "Do without the review: ‹--no-review›");
        }
    }
}
