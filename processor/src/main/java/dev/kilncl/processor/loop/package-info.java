/** Passes on the loops and accesses of one index, which need no other. */
@NullMarked
package dev.kilncl.processor.loop;

import org.jspecify.annotations.NullMarked;
