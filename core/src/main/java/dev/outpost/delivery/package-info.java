/** Pushes and pull requests. Not exported. Depends on {@code landing}, {@code report} and {@code forge}. */
@NullMarked
package dev.outpost.delivery;

import org.jspecify.annotations.NullMarked;
