/**
 * Acts on stored runs: showing, landing, exporting and pruning. Not exported.
 * Depends on {@code lifecycle}, {@code gate} and {@code resource}.
 */
@NullMarked
package dev.outpost.recorded;

import org.jspecify.annotations.NullMarked;
