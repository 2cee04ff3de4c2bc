/**
 * The one simplifier, which lets other passes leave naive code and match few shapes. It changes no
 * value, no fault and no order of effects. {@link dev.kilncl.processor.simplify.Simplify} lists its
 * steps.
 */
@NullMarked
package dev.kilncl.processor.simplify;

import org.jspecify.annotations.NullMarked;
