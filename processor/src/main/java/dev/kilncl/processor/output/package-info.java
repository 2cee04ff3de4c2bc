/** Writes the descriptor, and puts the results into the class output. */
@NullMarked
package dev.kilncl.processor.output;

import org.jspecify.annotations.NullMarked;
