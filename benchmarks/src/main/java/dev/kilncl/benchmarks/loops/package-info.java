/** Everyday loops that memory bounds, written the plainest way, beside the device's copy rate. */
@NullMarked
package dev.kilncl.benchmarks.loops;

import org.jspecify.annotations.NullMarked;
