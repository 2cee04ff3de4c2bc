/**
 * What class files may lack, taken from javac's trees: the names of variables, lines, and the
 * expressions at which errors are shown. Nothing here decides what a kernel does.
 */
@NullMarked
package dev.kilncl.processor.source;

import org.jspecify.annotations.NullMarked;
