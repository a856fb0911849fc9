/**
 * The record of a run: an immutable value, its transitions, and the migration of earlier formats. Not exported.
 * Depends on {@code workspace} and {@code git} for the values that it holds.
 */
@NullMarked
package dev.outpost.state;

import org.jspecify.annotations.NullMarked;
