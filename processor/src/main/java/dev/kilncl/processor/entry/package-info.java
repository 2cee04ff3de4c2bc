/**
 * Writes, as IR, the OpenCL kernels that launches run. Such an <em>entry</em> applies a version's
 * schedule: it says which work-item takes which indices, what waits in local memory, how results
 * are folded, and what happens after a fault.
 */
@NullMarked
package dev.kilncl.processor.entry;

import org.jspecify.annotations.NullMarked;
