/**
 * The agents and providers of this installation, by name. Not exported.
 * Depends on the provider contract and on each agent's package.
 */
@NullMarked
package dev.outpost.catalog;

import org.jspecify.annotations.NullMarked;
