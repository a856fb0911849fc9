/**
 * What the build generates for the archive.
 * It depends on the command line, and is not shipped.
 */
@NullMarked
package dev.outpost.dist;

import org.jspecify.annotations.NullMarked;
