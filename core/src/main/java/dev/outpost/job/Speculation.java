package dev.outpost.job;

import dev.outpost.document.Limits;
import dev.outpost.document.Option;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Candidates that start from one commit and are judged by their checks. Immutable. */
public final class Speculation {
    private final GroupOptions group;
    private final @Nullable String score;

    private final @Nullable Duration timeBudget;
    private final boolean integrates;

    private Speculation(GroupOptions group, @Nullable String score, @Nullable Duration timeBudget, boolean integrates) {
        this.group = group;
        this.score = score;

        this.timeBudget = timeBudget;
        this.integrates = integrates;
    }

    /** The first candidate whose change passes its check wins, the rest are cancelled, and nothing is merged. */
    public static Speculation of(GroupOptions candidates) {
        if (candidates.tasks().stream()
                .anyMatch(task -> task.verify().isEmpty() || task.document().flag(Option.NO_VERIFY))) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "A speculation needs a check to judge its candidates.",
                    "Give one: ‹--verify SH›");
        }
        if (candidates.options().branchMode().kind() != BranchMode.Kind.INTEGRATE) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "Each candidate needs a branch of its own.",
                    "Leave out the branch mode. To merge the winner: ‹--integrate›");
        }
        return new Speculation(candidates, null, null, false);
    }

    /** Lets all finish. Of those that pass, the one for which this script's last line is the highest number wins. Under
     * the same name another script rates the same work again, without any agent.
     */
    public Speculation withScore(String script) {
        return new Speculation(group, Limits.script(script), timeBudget, integrates);
    }

    /** Stops all candidates after this long, counted over every call that resumes the speculation. */
    public Speculation withTimeBudget(Duration time) {
        return new Speculation(group, score, Limits.checked(time), integrates);
    }

    /** Merges the winner into the branch that was checked out at the start. */
    public Speculation integrating() {
        return new Speculation(group, score, timeBudget, true);
    }

    public GroupOptions group() {
        return group;
    }

    public Optional<String> score() {
        return Optional.ofNullable(score);
    }

    public Optional<Duration> timeBudget() {
        return Optional.ofNullable(timeBudget);
    }

    public boolean integrates() {
        return integrates;
    }
}
