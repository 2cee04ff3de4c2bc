/** Translates entries and all that they call into C's syntax tree. It makes no decisions. */
@NullMarked
package dev.kilncl.processor.lower;

import org.jspecify.annotations.NullMarked;
