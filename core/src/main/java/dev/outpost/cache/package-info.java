/** Dependency caches and prepared environments: layers on the host, and their views in a sandbox. Not exported. Depends on {@code sandbox}. */
@NullMarked
package dev.outpost.cache;

import org.jspecify.annotations.NullMarked;
