/**
 * A job as data: the table of options, their values with where each came from, and their JSON. Not exported.
 * Depends on {@code catalog} and {@code io}.
 */
@NullMarked
package dev.outpost.document;

import org.jspecify.annotations.NullMarked;
