/**
 * What Outpost keeps on disk about runs: records, jobs, event logs and locks. Not exported.
 * Depends on {@code state}.
 */
@NullMarked
package dev.outpost.store;

import org.jspecify.annotations.NullMarked;
