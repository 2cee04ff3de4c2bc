/** Integers that the host computes before a launch, from its extents, scalars and lengths. */
@NullMarked
package dev.kilncl.processor.term;

import org.jspecify.annotations.NullMarked;
