/**
 * Takes work through its gates to a branch, and says what is left. Not exported.
 * Depends on {@code sandbox} and {@code git}. It knows no particular gate.
 */
@NullMarked
package dev.outpost.landing;

import org.jspecify.annotations.NullMarked;
