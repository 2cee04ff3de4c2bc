/**
 * Evaluates a descriptor's terms, and looks in them for races. It uses nothing else of the runtime,
 * since the processor holds a copy.
 */
@NullMarked
package dev.kilncl.runtime.internal.term;

import org.jspecify.annotations.NullMarked;
