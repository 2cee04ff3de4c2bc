/**
 * End-to-end tests: kernels compiled by the processor, launched on real devices, and compared with
 * the same methods called in a plain loop. Each kernel stands beside its test.
 */
@NullMarked
package dev.kilncl.endtoend;

import org.jspecify.annotations.NullMarked;
