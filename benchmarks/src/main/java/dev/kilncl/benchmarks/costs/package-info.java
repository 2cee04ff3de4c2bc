/** What Kiln costs around a kernel: launches, copies, start-up and compilation. */
@NullMarked
package dev.kilncl.benchmarks.costs;

import org.jspecify.annotations.NullMarked;
