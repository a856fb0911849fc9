/**
 * The flags that commands share. Those of a job come from the table of its options.
 * Depends on the library alone.
 */
@NullMarked
package dev.outpost.cli.option;

import org.jspecify.annotations.NullMarked;
