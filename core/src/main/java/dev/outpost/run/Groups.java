package dev.outpost.run;

import dev.outpost.document.JobDocument;
import dev.outpost.job.GroupOptions;
import dev.outpost.result.GroupResult;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The batches and speculations of this user, whichever process works on them. Methods fail with {@code OutpostException}. Outpost
 * implements it; later releases add methods.
 */
@SuppressWarnings("exports")
public interface Groups {
    /** The same groups. A name that several repositories use means that of the checkout around this directory. */
    Groups in(Path directory);

    /** Newest first. */
    List<GroupResult> list();

    /** The group as it stands, with what the user has since done with its members. */
    Optional<GroupResult> find(String name);

    /** The same for one that must exist. */
    GroupResult get(String name);

    /** The group once no process works on it, whether or not it has succeeded. Empty if that takes longer. It cancels nothing. */
    Optional<GroupResult> await(String name, Duration limit);

    /** Stops the group, and returns it once the work of its runs is saved. */
    GroupResult cancel(String name);

    /**
     * Lands a speculation's winner, or one at a time the held runs of a batch. One that cannot land stays as it is, and stops no other.
     *
     * @throws dev.outpost.result.OutpostException with the group, if one did not land
     */
    GroupResult land(String name, LandOptions options);

    /** The same, with a push of each in place of its landing. */
    GroupResult push(String name, PushOptions options);

    /** Discards each run of the group whose work has neither landed nor been pushed. A group that is at work is refused. */
    GroupResult discard(String name);

    /** A batch's stored briefs and options, to run it again. */
    default GroupOptions.Builder batch(String name) {
        return batch(name, JobDocument.EMPTY);
    }

    /** For Outpost's own use.
     * @hidden */
    GroupOptions.Builder batch(String name, JobDocument overrides);

    /** For Outpost's own use: the rules of this checkout's batch of that name, if there is one.
     * @hidden */
    JobDocument rulesOf(String name, JobDocument overrides);
}
