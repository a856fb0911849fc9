/** The user's Docker or Podman client, and what lives beside a sandbox in its engine. Not exported. */
@NullMarked
package dev.outpost.provider.engine;

import org.jspecify.annotations.NullMarked;
