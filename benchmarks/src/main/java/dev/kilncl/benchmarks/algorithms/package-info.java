/** Times Kiln's algorithms beside NVIDIA's CUB, Thrust, cuBLAS and cuFFT. */
@NullMarked
package dev.kilncl.benchmarks.algorithms;

import org.jspecify.annotations.NullMarked;
