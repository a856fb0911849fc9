package dev.outpost.lifecycle;

import dev.outpost.git.Repository;
import dev.outpost.state.Identity;
import dev.outpost.workspace.Origin;
import org.jspecify.annotations.Nullable;

/**
 * How a run differs as a member of a group. It has the group's job, even if it resumes an earlier run.
 *
 * @param repository absent unless the group has opened it for all its runs
 * @param origin absent to start as any run would
 * @param score the script that rates a result which has passed
 */
public record MemberOptions(
        @Nullable Repository repository,
        @Nullable Origin origin,
        Identity.Role role,
        @Nullable String score) {}
