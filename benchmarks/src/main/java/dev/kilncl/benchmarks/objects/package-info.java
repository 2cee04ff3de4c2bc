/** Kernels in objects, beside the same on bare floats. */
@NullMarked
package dev.kilncl.benchmarks.objects;

import org.jspecify.annotations.NullMarked;
