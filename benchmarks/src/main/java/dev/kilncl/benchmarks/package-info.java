/**
 * Times Kiln beside hand-written OpenCL C and parallel Java. To add a workload, implement {@code
 * Workload}, put its OpenCL C among the resources in {@code handwritten}, and list it in {@link
 * dev.kilncl.benchmarks.Benchmark}.
 */
@NullMarked
package dev.kilncl.benchmarks;

import org.jspecify.annotations.NullMarked;
