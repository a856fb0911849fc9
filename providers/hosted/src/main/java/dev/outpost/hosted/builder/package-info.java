/**
 * What the builders and factories of the hosted providers share.
 * Depends on the provider contract and on {@code hosted}.
 */
@NullMarked
package dev.outpost.hosted.builder;

import org.jspecify.annotations.NullMarked;
