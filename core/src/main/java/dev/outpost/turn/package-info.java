/**
 * Drives an agent in a sandbox, unattended or at a terminal. Not exported.
 * Depends on {@code sandbox} and on the agents' driver interfaces.
 */
@NullMarked
package dev.outpost.turn;

import org.jspecify.annotations.NullMarked;
