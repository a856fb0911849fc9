/** What a reviewer reads of a run, and the text of its pull request. Not exported. Depends on {@code store} and {@code settings}. */
@NullMarked
package dev.outpost.report;

import org.jspecify.annotations.NullMarked;
