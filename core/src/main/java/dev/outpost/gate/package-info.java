/**
 * The gates that work must pass: the check, and the guards for secrets and settings. Not exported.
 * Depends on {@code landing}.
 */
@NullMarked
package dev.outpost.gate;

import org.jspecify.annotations.NullMarked;
