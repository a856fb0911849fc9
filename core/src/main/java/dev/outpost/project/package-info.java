/** What a project's own environment needs on Docker and Podman. Not exported. Depends on {@code sandbox}. */
@NullMarked
package dev.outpost.project;

import org.jspecify.annotations.NullMarked;
