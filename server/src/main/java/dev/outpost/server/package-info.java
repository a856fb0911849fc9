/** The HTTP API and the web page. Depends on the exported API alone. */
@NullMarked
package dev.outpost.server;

import org.jspecify.annotations.NullMarked;
