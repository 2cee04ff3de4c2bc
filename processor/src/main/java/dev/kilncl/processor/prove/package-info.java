/**
 * Finds out which checks a kernel needs, and how it walks its arrays. Results that depend on the
 * launch are {@link dev.kilncl.processor.term.Term}s, which the runtime evaluates.
 */
@NullMarked
package dev.kilncl.processor.prove;

import org.jspecify.annotations.NullMarked;
