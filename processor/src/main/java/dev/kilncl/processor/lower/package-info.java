/** Brings the IR into a form that C can say, and turns it into C's syntax tree. */
@NullMarked
package dev.kilncl.processor.lower;

import org.jspecify.annotations.NullMarked;
