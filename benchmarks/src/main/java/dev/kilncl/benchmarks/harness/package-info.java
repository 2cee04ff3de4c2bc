/** What all benchmarks share: the devices, the clock and the reports. */
@NullMarked
package dev.kilncl.benchmarks.harness;

import org.jspecify.annotations.NullMarked;
