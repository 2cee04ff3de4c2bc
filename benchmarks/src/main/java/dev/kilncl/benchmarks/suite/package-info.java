/** Kernels as a Java programmer would write them, each beside its rivals. */
@NullMarked
package dev.kilncl.benchmarks.suite;

import org.jspecify.annotations.NullMarked;
