/**
 * Reads methods from class files into IR. It accepts a known set of instructions and refuses all
 * others. {@link dev.kilncl.processor.read.Library} is the way in; no later stage sees bytecode.
 *
 * <p>Classes have their internal names here, such as {@code java/lang/Math}, and their binary names
 * in the IR.
 */
@NullMarked
package dev.kilncl.processor.read;

import org.jspecify.annotations.NullMarked;
