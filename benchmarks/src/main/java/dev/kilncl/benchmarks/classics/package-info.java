/** The computations of PolyBench/GPU and Rodinia, beside the same algorithms in OpenCL C. */
@NullMarked
package dev.kilncl.benchmarks.classics;

import org.jspecify.annotations.NullMarked;
