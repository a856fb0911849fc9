/**
 * What to run: the brief, the task, the sandbox options and the job that joins them.
 * Depends on {@code io}, the agent and provider contracts, and on Docker as the default provider.
 */
@NullMarked
package dev.outpost.job;

import org.jspecify.annotations.NullMarked;
