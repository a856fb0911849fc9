/**
 * One class for each command, and what commands share while they run.
 * Depends on {@code option}, {@code output} and the library.
 */
@NullMarked
package dev.outpost.cli.command;

import org.jspecify.annotations.NullMarked;
