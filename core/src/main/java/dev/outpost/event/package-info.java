/**
 * What a listener hears while a run works.
 * Depends on {@code result} and {@code json}.
 */
@NullMarked
package dev.outpost.event;

import org.jspecify.annotations.NullMarked;
