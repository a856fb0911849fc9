/**
 * Makes the built-in providers from their names and settings. Not exported.
 * Depends on the provider contract and on each provider's package.
 */
@NullMarked
package dev.outpost.provider.factory;

import org.jspecify.annotations.NullMarked;
