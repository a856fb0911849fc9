/**
 * Makes the class-data archives that shorten a start. The start script runs this as a program of its own.
 * Depends on the JDK alone.
 */
@NullMarked
package dev.outpost.cli.classdata;

import org.jspecify.annotations.NullMarked;
