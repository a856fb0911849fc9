/**
 * The races that {@code bench/run} starts.
 * Depends on the exported API and on the installed command.
 */
@NullMarked
package dev.outpost.bench;

import org.jspecify.annotations.NullMarked;
