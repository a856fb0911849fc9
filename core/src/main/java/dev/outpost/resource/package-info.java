/**
 * What starts and ends with a sandbox: the egress rule, caches and supplied files. Not exported.
 * Depends on {@code sandbox}, {@code gateway} and {@code cache}.
 */
@NullMarked
package dev.outpost.resource;

import org.jspecify.annotations.NullMarked;
