/**
 * Puts the steps of a run in order: open, turn, collect, land, close. Not exported.
 * Depends on {@code turn}, {@code landing} and {@code settings}. It knows no particular gate or resource.
 */
@NullMarked
package dev.outpost.lifecycle;

import org.jspecify.annotations.NullMarked;
