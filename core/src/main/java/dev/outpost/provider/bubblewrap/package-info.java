/** The provider that needs no engine: the host's tools, read-only, in Linux namespaces. Depends on the provider contract and its shell lease. */
@NullMarked
package dev.outpost.provider.bubblewrap;

import org.jspecify.annotations.NullMarked;
