/**
 * The annotation processor. {@code signature} and {@code launcher} work during the rounds, and the
 * other packages on the class files, in the order of {@link dev.kilncl.processor.Pipeline}. None of
 * it is API.
 */
@NullMarked
package dev.kilncl.processor;

import org.jspecify.annotations.NullMarked;
