/** Times Kiln's algorithms beside NVIDIA's CUB and cuBLAS. */
@NullMarked
package dev.kilncl.benchmarks.algorithms;

import org.jspecify.annotations.NullMarked;
