/** The samples that are programs, against the same work cut into kernels by hand. */
@NullMarked
package dev.kilncl.benchmarks.programs;

import org.jspecify.annotations.NullMarked;
