/** The runtime's implementation. Its log and its threads are here, and the rest is below. */
@NullMarked
package dev.kilncl.runtime.internal;

import org.jspecify.annotations.NullMarked;
