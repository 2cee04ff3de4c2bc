/**
 * Finds which elements a kernel's work-items touch, and where two of them meet.
 *
 * <p>{@link dev.kilncl.processor.dependence.TraceAccesses} runs the kernel once on symbols. All
 * else here asks questions of that trace.
 */
@NullMarked
package dev.kilncl.processor.dependence;

import org.jspecify.annotations.NullMarked;
