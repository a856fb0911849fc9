/**
 * What to run: the brief, the task, the sandbox options and the job that joins them.
 * Depends on {@code document}, of which these are typed views.
 */
@NullMarked
package dev.outpost.job;

import org.jspecify.annotations.NullMarked;
