/**
 * Tuned algorithms on device arrays, and a random generator for kernels. Start at {@link
 * dev.kilncl.algorithms.Algorithms}.
 */
@NullMarked
package dev.kilncl.algorithms;

import org.jspecify.annotations.NullMarked;
