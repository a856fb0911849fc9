/**
 * Offers the built-in agents by name. Not exported.
 * Depends on the agent contract and on each agent's package.
 */
@NullMarked
package dev.outpost.agent.factory;

import org.jspecify.annotations.NullMarked;
