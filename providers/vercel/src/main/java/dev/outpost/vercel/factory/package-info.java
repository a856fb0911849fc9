/**
 * Makes the provider from its name and settings. Not exported.
 * Depends on the provider contract and on the provider's builder.
 */
@NullMarked
package dev.outpost.vercel.factory;

import org.jspecify.annotations.NullMarked;
