package dev.outpost.state;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run is.
 *
 * @param title the start of its first brief
 * @param startedOn for a run on a named branch, the branch that was checked out when it began
 * @param resumes the run that it continues
 * @param unstored the keys of the options that its stored job lacks; absent for a run of format 1, which has no stored job
 */
public record Identity(
        String startedAt,
        String title,
        Role role,
        @Nullable String startedOn,
        @Nullable String resumes,
        @Nullable List<String> unstored) {
    /** What it takes for a run to succeed. */
    public enum Role {
        /** Its work must land. */
        LANDS,
        /** A speculation's candidate succeeds when its work has passed the gates, without merging. */
        CANDIDATE
    }

    public Identity titled(String title) {
        return new Identity(startedAt, title, role, startedOn, resumes, unstored);
    }

    public Identity jobStored(List<String> unstored) {
        return new Identity(startedAt, title, role, startedOn, resumes, List.copyOf(unstored));
    }
}
