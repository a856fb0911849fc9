/**
 * What earlier releases promised, run against today's code: all that its manual shows, and the data that it stored.
 *
 * <p>A failure here is a break for users. Mend the product, or change the test together with an upgrade step in the
 * changelog. These tests use only the command line and the exported API, which {@link ExportsTest} enforces.
 */
package dev.outpost.dist.released;
