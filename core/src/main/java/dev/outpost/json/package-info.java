/**
 * Results as JSON, which the log, the command line and the library share. Not exported.
 * Depends on {@code result} and {@code io}.
 */
@NullMarked
package dev.outpost.json;

import org.jspecify.annotations.NullMarked;
