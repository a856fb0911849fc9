/**
 * The programs that the manual quotes.
 * Depends on the exported API alone.
 */
@NullMarked
package dev.outpost.examples;

import org.jspecify.annotations.NullMarked;
