/** HTTP requests from the host, through its proxy. Not exported. */
@NullMarked
package dev.outpost.provider.http;

import org.jspecify.annotations.NullMarked;
