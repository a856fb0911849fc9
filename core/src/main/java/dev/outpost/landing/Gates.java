package dev.outpost.landing;

import dev.outpost.io.Cancellation;
import dev.outpost.result.OutpostException;
import dev.outpost.state.LandingState;
import dev.outpost.store.OwnedRun;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes work through a run's gates. Only the user overrides one, and the record then says so. */
public final class Gates {
    private final OwnedRun run;
    private final List<Gate> gates;
    private final Set<String> overrides = new LinkedHashSet<>();
    private Gate.@Nullable Objection last;
    private boolean beforePush;

    public Gates(OwnedRun run, List<Gate> gates) {
        this.run = run;
        this.gates = gates;
    }

    /** From now on their remedies and notes speak of a push. */
    public Gates beforePush() {
        beforePush = true;
        return this;
    }

    public boolean hold() {
        return gates.stream().anyMatch(Gate::holds);
    }

    /** Adds their demands to the record. */
    public void describe() {
        gates.forEach(gate -> run.remember(gate::describe));
    }

    public boolean needSandbox() {
        return gates.stream().anyMatch(Gate::needsSandbox);
    }

    /** Those that judge each turn in an open sandbox, even if it does not land. */
    public Gates ofEachTurn() {
        return new Gates(run, gates.stream().filter(Gate::needsSandbox).toList());
    }

    /** Fails unless the collected work passes. */
    public void admitWork(Cancellation cancellation) {
        admitWork(LandingState.Intent.ofRun(null), cancellation);
    }

    public void admitWork(LandingState.Intent landing, Cancellation cancellation) {
        admit(landing, gate -> gate.judgeWork(cancellation));
    }

    void admitMove(Gate.Move move, LandingState.Intent landing, Cancellation cancellation) {
        admit(landing, gate -> gate.judgeMove(move, cancellation));
    }

    /** The move is that of a remote's branch. */
    public void admitPush(Gate.Move move, LandingState.Intent overrides, Cancellation cancellation) {
        admitMove(move, overrides, cancellation);
        admit(overrides, gate -> gate.judgePush(move));
    }

    private void admit(LandingState.Intent landing, Function<Gate, Optional<Gate.Objection>> judge) {
        for (Gate gate : gates) {
            judge.apply(gate)
                    .ifPresent(objection ->
                            overrides.add(gate.overriddenBy(landing).orElseThrow(() -> {
                                last = beforePush ? forPush(objection) : objection;
                                return last.failure();
                            })));
        }
    }

    private static Gate.Objection forPush(Gate.Objection objection) {
        OutpostException failure = objection.failure();
        return new Gate.Objection(
                failure.withRemedy(failure.advice().text().replace("‹outpost land ", "‹outpost push ")),
                objection.feedback());
    }

    boolean objected(OutpostException failure) {
        return last != null && last.failure().equals(failure);
    }

    /** What to tell the agent, if this failure is a gate's that another turn could mend. */
    public Optional<String> feedbackOn(OutpostException failure) {
        return Optional.ofNullable(last).filter(objection -> objected(failure)).map(Gate.Objection::feedback);
    }

    boolean forbidBranch() {
        return gates.stream().anyMatch(Gate::forbidsBranch);
    }

    /** Call this once the work has been delivered. */
    public void noteOverrides() {
        overrides.forEach(how -> run.note("It was " + (beforePush ? "pushed " : "landed ") + how + "."));
    }
}
