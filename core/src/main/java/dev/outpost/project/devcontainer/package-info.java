/** A sandbox from a devcontainer.json that an agent may have written. Not exported. */
@NullMarked
package dev.outpost.project.devcontainer;

import org.jspecify.annotations.NullMarked;
