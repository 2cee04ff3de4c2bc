/**
 * Finds out which checks a kernel needs, and how it walks its arrays. Results that depend on the
 * launch are {@link dev.kilncl.processor.analyse.Term}s, which the runtime evaluates.
 */
@NullMarked
package dev.kilncl.processor.analyse;

import org.jspecify.annotations.NullMarked;
