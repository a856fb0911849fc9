/**
 * The one implementation behind the Docker and Podman providers.
 * Depends on the provider contract and on {@code provider.shell}.
 */
@NullMarked
package dev.outpost.provider.container;

import org.jspecify.annotations.NullMarked;
