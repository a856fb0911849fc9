/**
 * Provides a ready sandbox with its workspace and resources, and gets the work out of it. Not exported.
 * Depends on {@code store} and {@code workspace}.
 */
@NullMarked
package dev.outpost.sandbox;

import org.jspecify.annotations.NullMarked;
