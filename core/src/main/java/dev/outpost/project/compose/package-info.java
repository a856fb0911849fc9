/** A run's services, from Compose files that an agent may have written. Not exported. */
@NullMarked
package dev.outpost.project.compose;

import org.jspecify.annotations.NullMarked;
