/**
 * Works out a job from its sources: the settings files, a stored job, a job document and the flags. Not exported.
 * Depends on {@code document} and {@code store}.
 */
@NullMarked
package dev.outpost.settings;

import org.jspecify.annotations.NullMarked;
