package dev.outpost.run;

import dev.outpost.job.Job;
import dev.outpost.result.Result;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What another program may do on the user's behalf: work in the repositories that the user named, with options that give no more of
 * the host. Thread-safe. Outpost implements it; later releases add methods.
 */
public interface CallerAccess {
    /** The roots of those checkouts. */
    List<Path> repositories();

    /**
     * The one with this path, or with this name of its folder. Without a text, the only one.
     *
     * @throws dev.outpost.result.OutpostException if not exactly one fits
     */
    Path repository(@Nullable String pathOrName);

    /** The run that {@link Runs#get} would find, if it is in one of them. */
    Optional<Result> find(String run);

    /**
     * Reads a caller's job document, and completes it from the user's settings or from the run that it resumes.
     *
     * @throws dev.outpost.result.OutpostException naming what the caller may not set
     */
    Job job(String document);

    /** The JSON Schema of such a document. */
    String jobSchema();
}
