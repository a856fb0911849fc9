/**
 * Runs a child JVM on a pseudo-terminal, and waits for what it does. Not exported.
 * Depends on nothing else in Outpost.
 */
@NullMarked
package dev.outpost.testkit.terminal;

import org.jspecify.annotations.NullMarked;
