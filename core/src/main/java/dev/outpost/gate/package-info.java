/**
 * The gates that work must pass: the check, the guards for secrets, files and size, and the review. Not exported.
 * Depends on {@code landing}.
 */
@NullMarked
package dev.outpost.gate;

import org.jspecify.annotations.NullMarked;
